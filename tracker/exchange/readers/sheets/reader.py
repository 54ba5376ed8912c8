"""From a file to its plays: every worksheet that holds some, under one order of day and month."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.utils.translation import gettext as _

from tracker.exchange.answers import Question
from tracker.exchange.readers.sheets.choosing import choose, columns_named
from tracker.exchange.readers.sheets.columns import WIDEST
from tracker.exchange.readers.sheets.dates import settle_order
from tracker.exchange.readers.sheets.delimited import read_delimited
from tracker.exchange.readers.sheets.exports import players_of_export, stream_export
from tracker.exchange.readers.sheets.kinds import is_workbook
from tracker.exchange.readers.sheets.sheet import Sheet
from tracker.exchange.readers.sheets.tables import PackedRows, SheetRow, Table, shorten
from tracker.exchange.reading import Item, LeftOut, OpenQuestions, Reading, Source, UnreadableFile
from tracker.exchange.roles import ColumnRole
from tracker.web.formats import quoted

_FIRST_CELLS = 50_000
"""A table in which these show no hope of a play is not read to its end."""


def read_sheet(source: Source) -> Reading:
    """Raises `UnreadableFile`, or its kind `OpenQuestions`, before any item is read."""
    is_as_written = source.streams_own_exports and not source.answers.columns
    if is_as_written and (names := players_of_export(source.file)) is not None:
        layout = _describe([_("a row per player")])
        return Reading(layout, stream_export(source), distinct_names=names)
    source.check_size()
    everything = [sheet for table in _tables(source) if (sheet := _load(table, source))]
    if not everything:
        raise UnreadableFile(_("The file is empty."), "empty")
    _check_named_columns(everything, source)
    sheets, passed_over = _with_plays(everything)
    if not any(sheet.layout.slots or sheet.frame.sample for sheet in sheets):
        raise UnreadableFile(_("The file has no table of results."), "no_plays")
    if questions := _questions(sheets, source):
        raise OpenQuestions(questions, [sheet.shown() for sheet in everything])
    if any(
        sheet.frame.table.is_cut_short and not sheet.trial.failed + sheet.trial.valid
        for sheet in sheets
    ):
        raise UnreadableFile(_("The file has no play in its first rows."), "no_plays")
    reading = Reading(
        _describe(sheet.layout.description for sheet in sheets),
        (),
        distinct_names={name for sheet in sheets for name in sheet.exported_players()},
        tables=[sheet.shown() for sheet in everything],
        is_cut_short=any(sheet.frame.table.is_cut_short for sheet in sheets),
        to_remember=[sheet.to_remember() for sheet in sheets],
    )
    reading.items = _Items(reading, sheets, passed_over)
    return reading


class _Items:
    """Can be gone through again. What only the rows can tell is noted on the reading."""

    def __init__(self, reading: Reading, sheets: list[Sheet], passed_over: list[LeftOut]) -> None:
        self.reading, self.sheets, self.passed_over = reading, sheets, passed_over

    def __iter__(self) -> Iterator[Item]:
        yield from chain(*(sheet.items() for sheet in self.sheets), self.passed_over)
        self.reading.other_games = sum(sheet.other_games for sheet in self.sheets)
        self.reading.questions = [one for sheet in self.sheets for one in sheet.slips.questions()]


def _tables(source: Source) -> Iterable[Table]:
    from tracker.exchange.readers.sheets.workbook import read_workbook

    return read_workbook(source) if is_workbook(source.file) else [read_delimited(source.file)]


def _load(table: Table, source: Source) -> Sheet | None:
    top = list(_first_rows(table.rows))
    if not any(cell.strip(",;|: ") for row in top for cell in row.cells):
        return None
    rows = PackedRows(top)
    choice = choose(table, rows, source)
    if more := list(islice(table.rows, 1)):
        end = [row for row in top[:-100] if row.line <= choice.frame.heading_row] + top[-100:]
        if choice.guess.trial.is_hopeless and (
            len(end) == len(top) or choose(table, PackedRows(end), source).guess.trial.is_hopeless
        ):
            table.is_cut_short = True
        else:
            rows.extend(chain(more, table.rows))
            choice = choose(table, rows, source)
    return Sheet(choice)


def _first_rows(rows: Iterator[SheetRow]) -> Iterator[SheetRow]:
    size = 0
    for number, row in enumerate(rows):
        yield row._replace(cells=row.cells[:WIDEST])
        if (size := size + len(row.cells) + 4) > _FIRST_CELLS and number > 20:
            return


def _check_named_columns(sheets: Sequence[Sheet], source: Source) -> None:
    line = source.answers.heading_row
    if line and all(sheet.frame.heading_row != line for sheet in sheets):
        message = _("Line %(line)d is empty, or too far down to hold the headings.")
        raise UnreadableFile(message % {"line": line})
    found = {name for sheet in sheets for name in columns_named(sheet.frame, source.answers)}
    for name in source.answers.columns.keys() - found:
        columns = [one for sheet in sheets for one in sheet.shown().columns][:30]
        message = _("The sheet has no column “%(name)s”. It has %(columns)s.")
        known = ", ".join(quoted(shorten(one.reference)) for one in columns)
        raise UnreadableFile(message % {"name": shorten(name), "columns": known}, "column")


def _with_plays(sheets: list[Sheet]) -> tuple[list[Sheet], list[LeftOut]]:
    """Of several worksheets, those that hold plays, and a word on each of the others."""
    if len(sheets) == 1:
        return sheets, []
    lenders = [s.frame for s in sheets if not s.trial.is_healthy]
    lent = [sheet.dated.take_dates_from(lenders) for sheet in sheets if sheet.frame not in lenders]

    def promise(sheet: Sheet) -> int:
        trial, is_dated = sheet.trial, bool(sheet.dated.dates)
        has_result = any(trial.plan.roles[one].value in _RESULTS for one in trial.layout.used)
        if columns_named(sheet.frame, sheet.source.answers) and trial.layout.slots:
            return 3
        if any(sheet.frame is frame for frame in lent) or not (trial.layout.slots or trial.alone):
            return 0
        is_sound = trial.valid > 0 or (has_result and trial.failed + trial.alone > 0)
        return 3 if is_dated and is_sound else 2 if trial.is_healthy else int(is_dated)

    promises = [promise(sheet) for sheet in sheets]
    kept = [sheet for sheet, own in zip(sheets, promises, strict=True) if own == max(promises)]
    kept = kept if max(promises) else [max(sheets, key=lambda sheet: sheet.frame.rows.count)]
    notes = [
        LeftOut(
            _("Worksheet “%(name)s”") % {"name": shorten(sheet.frame.table.name)},
            _("It gives the dates of the plays.")
            if any(sheet.frame is one for one in lent)
            else _("No dated plays were found in it."),
        )
        for sheet in sheets
        if sheet not in kept
    ]
    return kept, notes


_RESULTS = {
    ColumnRole.WINNER,
    ColumnRole.RESULT,
    ColumnRole.COUNT,
    ColumnRole.COLUMNS,
    ColumnRole.PLACE,
}


def _questions(sheets: list[Sheet], source: Source) -> list[Question]:
    """All that can be asked at once. Settles the order of day and month on the way."""
    questions = [question for sheet in sheets for question in sheet.column_questions()]
    dates = {t: at for sheet in reversed(sheets) for t, at in sheet.dated.dates.items()}
    order = settle_order(dates, source.date_order)
    earlier = [sheet.choice.date_order for sheet in sheets]
    if isinstance(order, Question):
        order = next(filter(None, earlier), order)
    if isinstance(order, Question):
        questions.append(order)
    for sheet in sheets:
        sheet.dated.order = sheet.dated.order if isinstance(order, Question) else order
        if sheet.layout.slots or sheet.layout.winner.column:
            questions += sheet.date_questions()
    return list({(one.topic, *one.subjects): one for one in questions}.values())


def _describe(layouts: Iterable[str]) -> str:
    return _("Spreadsheet with %(layout)s") % {"layout": "; ".join(dict.fromkeys(layouts))}
