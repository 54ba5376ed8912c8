"""Where a table's headings are, and which of the rows below them are no plays."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets import reshaping, words
from tracker.exchange.readers.sheets.columns import Column, Kind, kind_of, survey
from tracker.exchange.readers.sheets.conventions import FIRST_EXPORT_COLUMNS
from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.headers import hint_of
from tracker.exchange.readers.sheets.tables import PackedRows, SheetRow, Table
from tracker.exchange.roles import ColumnRole

SEARCHED_ROWS = 60
SAMPLED_ROWS = 100
_MOST_FRAMES = 3
_TOTALS = re.compile(
    r"((grand|sub|season|overall) ?)?(tota?al[es]?|totaux|totalt|sums?|summ[ea]|gesamt|averages?"
    r"|avg|mean|razem|合計)( .*)?|.* totals?|wins|siege|losses|win rate|games|games (played|won)"
    r"|plays|count"
)
_DITTOS = {'"', "''", "”", "〃", "„", "↑", "ditto", "Ditto", "idem", "Idem", "dito", "same"}
_RULE = re.compile(r"[-=:_+\s]{3,}")


@dataclass(eq=False)
class Frame:
    """A table, with one of its rows, or none, taken for the headings."""

    table: Table
    rows: PackedRows
    heading_row: int
    """Its line, or 0."""
    headings: Sequence[str]
    titles: Sequence[SheetRow]
    """The rows above."""

    def body(self, asides: list[tuple[int, str]] | None = None) -> Iterator[SheetRow]:
        """The rows below, but for totals and repeated headings. Totals are noted in `asides`."""
        start = max([self.heading_row, *(row.line for row in self.titles)])
        own = next((row for row in self.rows if row.line >= self.heading_row), None)
        repeats = [_plainly(row) for row in [own] if row and self.heading_row]
        gap = False
        for row in self._without_dittos():
            if row.line <= start:
                continue
            label = next(filter(None, row.cells))
            is_totals = any(map(_is_totals, (label, row.at(self._date_index))))
            if is_totals and not self._is_dated(row):
                if asides is not None:
                    asides.append((row.line, _("It is a row of totals.")))
            elif not _is_ruled(label, row) and not any(_repeats(row, label, r) for r in repeats):
                yield row._replace(after_gap=True) if gap else row
                gap = False
                continue
            gap = True

    def _without_dittos(self) -> Iterator[SheetRow]:
        above, is_export = SheetRow(0, ()), FIRST_EXPORT_COLUMNS[-1] in self.headings
        for row in self.rows:
            if is_export or _DITTOS.isdisjoint(row.cells):
                above = row
            else:
                pairs = enumerate(row.cells)
                above = row._replace(
                    cells=[(above.at(at) or c) if c in _DITTOS else c for at, c in pairs]
                )
            yield above

    @cached_property
    def columns(self) -> list[Column]:
        return survey(self.headings, self.body())

    @cached_property
    def sample(self) -> list[SheetRow]:
        return list(islice(self.body(), SAMPLED_ROWS))

    @cached_property
    def _date_index(self) -> int | None:
        roles = [hint_of(heading).role for heading in self.headings]
        return roles.index(ColumnRole.DATE) if ColumnRole.DATE in roles else None

    def _is_dated(self, row: SheetRow) -> bool:
        cells = row.cells if self._date_index is None else [row.at(self._date_index)]
        return any(map(spell, cells))


def frames(table: Table, rows: PackedRows, heading_row: int | None) -> Iterator[Frame]:
    """The ways to frame a table that are worth trying, the likeliest first."""
    top = list(islice(rows, SEARCHED_ROWS + 10))
    if heading_row is not None:
        at = next((n for n, row in enumerate(top) if row.line == heading_row), None)
        yield _without_headings(table, rows, top) if at is None else _headed(table, rows, top, at)
        return
    full = [row for row in top if _filled(row) > 1]
    if full and rows.count <= SEARCHED_ROWS and (games := reshaping.uncrossed(full)):
        titles = [row for row in top if row.line < games[0].line]
        yield Frame(table, PackedRows(games), games[0].line, games[0].cells, titles)
    dated = [
        (at, index)
        for at, row in enumerate(top)
        for index, cell in enumerate(row.cells[:100])
        if kind_of(cell) is Kind.DATE
    ]
    across, down = (max(Counter(way).values()) for way in zip(*dated or [(0, 0)], strict=True))
    if across > max(2, down):
        yield from _turned(table, rows, top)
    yield from _upright(table, rows, top)
    if across <= 2 and down < 2:
        yield from _turned(table, rows, top)


def _turned(table: Table, rows: PackedRows, top: list[SheetRow]) -> Iterator[Frame]:
    full = [row for row in top if _filled(row) > 1]
    if len(full) > 1 and rows.count <= SEARCHED_ROWS:
        turned = reshaping.turned(full)
        headed = _headed(replace(table, turned=True), PackedRows(turned), turned, 0)
        titles = [row._replace(line=0) for row in top if _filled(row) == 1]
        if heading_merit(turned, 0):
            yield replace(headed, titles=titles)


def heading_merit(top: Sequence[SheetRow], at: int) -> float:
    """How much a row looks like the headings of those below it; 0 if it cannot be."""
    row, below = top[at], [row for row in top[at + 1 : at + 9] if _filled(row) > 1]
    cells = [(index, text) for index, text in enumerate(row.cells[:100]) if text]
    known = sum(hint_of(text).role is not None for _index, text in cells)
    if len(cells) < 2 or (not below and known < 2 and at) or _is_ruled(cells[0][1], row):
        return 0
    others = [other for other in below if _plainly(other) != _plainly(row)]
    contrasts = 0
    for index, text in cells:
        kinds = [kind_of(cell) for other in others if not words.is_blank(cell := other.at(index))]
        is_word = kind_of(text) in (Kind.NAME, Kind.NAMES, Kind.TEXT, Kind.FLAG)
        alike = kinds.count(kind_of(text)) > len(kinds) / 2
        if alike and not is_word and (kind_of(text) is Kind.DATE or known < 2):
            return 0
        contrasts += bool(kinds) and is_word and not alike
    recurring = {cell for other in others for cell in other.cells}
    if not known and not contrasts and any(text in recurring for _index, text in cells):
        return 0
    width = min(map(_filled, others[:3]), default=0)
    if len(cells) < width / 2 or (len(cells) < width - 1 and not known and contrasts < 2):
        return 0
    is_dated = any(kind_of(cell) is Kind.DATE for other in others[:1] for cell in other.cells[:100])
    return 1 + min(known, 4) + min(contrasts, 4) + 6 * is_dated - at / 100


def _upright(table: Table, rows: PackedRows, top: list[SheetRow]) -> Iterator[Frame]:
    merits = {at: heading_merit(top, at) for at in range(min(len(top), SEARCHED_ROWS))}
    dated = next((at for at, row in enumerate(top) if _is_dated_play(row, top[at + 1 :])), None)
    # Among the plays, a row that merely lacks its date is no row of headings.
    likely = [
        at for at in merits if merits[at] and (dated is None or at < dated or merits[at] > 10)
    ]
    for at in sorted(likely, key=lambda at: (at > (dated or at), -merits[at]))[:_MOST_FRAMES]:
        yield _headed(table, rows, top, at)
    if not any(at < (len(top) if dated is None else dated) for at in likely):
        yield _without_headings(table, rows, top)


def _is_dated_play(row: SheetRow, below: Sequence[SheetRow]) -> bool:
    """As against a title with a date in it."""
    fewest = 2 if below and _has_date(below[0]) else 3
    return _has_date(row) and _filled(row) >= max([fewest, *(_filled(r) / 2 for r in below[:3])])


def _has_date(row: SheetRow) -> bool:
    return any(kind_of(cell) is Kind.DATE for cell in row.cells[:100])


def _headed(table: Table, rows: PackedRows, top: list[SheetRow], at: int) -> Frame:
    if stacked := reshaping.stacked(rows, top[at]):
        heading = next(row for row in stacked if row.line == top[at].line)
        return Frame(table, stacked, heading.line, heading.cells, top[:at])
    headings = list(top[at].cells)
    written = list(filter(None, headings))
    above = top[at - 1] if at and top[at - 1].line == top[at].line - 1 else None
    if above and _filled(above) > 1 and len(set(written)) < len(written):
        headings = _joined(above.cells, headings)
    elif above and _filled(above) > 1:
        pairs = zip_longest(headings, above.cells, fillvalue="")
        headings = [own or (upper if hint_of(upper).role else "") for own, upper in pairs]
    return Frame(table, rows, top[at].line, headings, top[:at])


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Two rows of headings, where "Ada" spans "Score" and "Place"."""
    joined, span = [], ""
    for above, own in zip_longest(upper, lower, fillvalue=""):
        span = above or span
        is_spanned = lower.count(own) > 1 and own != span
        joined.append(f"{span} {own}".strip() if own and is_spanned else own or above)
    return joined


def _without_headings(table: Table, rows: PackedRows, top: list[SheetRow]) -> Frame:
    first = next((at for at, row in enumerate(top) if _filled(row) > 1), 0)
    titles = [row for row in top[:first] if not any(map(spell, row.cells))]
    return Frame(table, rows, 0, (), titles)


def _filled(row: SheetRow) -> int:
    return len(row.cells) - row.cells.count("")


def _plainly(row: SheetRow) -> list[str]:
    return [words.plain(cell) for cell in row.cells if cell]


def _repeats(row: SheetRow, label: str, headings: list[str]) -> bool:
    return words.plain(label) in headings and _plainly(row) == headings


def _is_totals(label: str) -> bool:
    return bool(label) and not label[0].isdigit() and bool(_TOTALS.fullmatch(words.plain(label)))


def _is_ruled(label: str, row: SheetRow) -> bool:
    return label[0] in "-=:_+" and bool(_RULE.fullmatch("".join(row.cells)))
