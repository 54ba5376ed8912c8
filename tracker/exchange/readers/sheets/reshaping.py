"""Tables that must be laid out anew before each play has a row: turned, crossed or side by side."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.headers import hint_of
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.tables import PackedRows, SheetRow
from tracker.exchange.roles import ColumnRole


def turned(rows: Sequence[SheetRow]) -> list[SheetRow]:
    """People down the side, and a column for each play."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return [SheetRow(line, cells) for line, cells in enumerate(columns, 1) if any(cells)]


def uncrossed(rows: Sequence[SheetRow]) -> list[SheetRow] | None:
    """Everyone against everyone, with the same names across and down. None for another table."""
    heading, *below = rows
    across = {folded(name): at for at, name in enumerate(heading.cells) if name}
    side = next((at for at in (0, 1) if sum(folded(r.at(at)) in across for r in below) > 2), None)
    if side is None:
        return None
    down = {across[key]: row for row in below if (key := folded(row.at(side))) in across}
    if len(down) < len(below) - 1 or any(words.numbers_in(row.at(at)) for at, row in down.items()):
        return None
    games = [SheetRow(heading.line, ["Player 1", "Player 2", "Result"])]
    for own, row in down.items():
        for other, rival in down.items():
            result = _result(row.at(other), rival.at(own), is_first=own < other)
            if own != other and result:
                games.append(SheetRow(row.line, [row.at(side), rival.at(side), result]))
    return games


def _result(cell: str, opposite: str, is_first: bool) -> str:
    """A game that stands in both of its players' rows is given once."""
    if words.is_blank(cell):
        return ""
    if None not in (words.whole_number(cell), words.whole_number(opposite)):
        return f"{words.mark(cell)}-{words.mark(opposite)}" if is_first else ""
    numbers = words.numbers_in(cell)
    is_mirrored = not words.is_blank(opposite) and numbers == words.numbers_in(opposite)[::-1]
    return "" if is_mirrored and not is_first else cell


def stacked(rows: PackedRows, heading: SheetRow) -> PackedRows | None:
    """Tables side by side under the same headings, one below the other. None if there is one."""
    plain = [words.plain(cell) for cell in heading.cells]
    first = next(at for at, cell in enumerate(heading.cells) if cell)
    starts = [at for at, cell in enumerate(plain) if cell == plain[first]]
    if len(starts) < 2:
        return None
    width = starts[1] - first
    own = [cell for cell in plain[first : first + width] if cell]
    is_alike = all([cell for cell in plain[at : at + width] if cell] == own for at in starts)
    if (
        not is_alike
        or len(own) < 3
        or all(hint_of(cell).role is not ColumnRole.DATE for cell in own)
    ):
        return None

    def one_below_another() -> Iterator[SheetRow]:
        for start in starts:
            for row in rows:
                cells = row.cells[start : start + width]
                if any(cells) and (row.line > heading.line or start == first):
                    yield row._replace(cells=cells)

    return PackedRows(one_below_another())
