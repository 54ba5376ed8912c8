"""From a file to its plays: every worksheet that holds some, under one order of day and month."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.dates import settle_order
from tracker.exchange.readers.sheets.delimited import read_delimited
from tracker.exchange.readers.sheets.exports import players_of_export, stream_export
from tracker.exchange.readers.sheets.headers import SEARCHED_ROWS
from tracker.exchange.readers.sheets.kinds import is_workbook
from tracker.exchange.readers.sheets.sheet import Sheet
from tracker.exchange.readers.sheets.tables import SheetRow, shorten
from tracker.exchange.reading import (
    Item,
    LeftOut,
    Reading,
    Source,
    UnreadableFile,
    check_play_count,
)


def read_sheet(source: Source) -> Reading:
    """Raises `UnreadableFile` at once for whatever is wrong with the file as a whole."""
    if source.streams_own_exports and (names := players_of_export(source.file)) is not None:
        layout = _describe([_("a row per player")])
        return Reading(layout, stream_export(source.file), distinct_names=names)
    source.check_size()
    sheets, passed_over = _find_sheets(source)
    dates = {text: where for sheet in reversed(sheets) for text, where in sheet.dates().items()}
    order = settle_order(dates, source.date_order)
    exported = {name for sheet in sheets for name in sheet.exported_players()}
    plays, other_games, items = zip(*(sheet.read(order) for sheet in sheets), strict=True)
    check_play_count(sum(plays))
    return Reading(
        _describe(sheet.layout.description for sheet in sheets),
        chain(*items, passed_over),
        distinct_names=exported,
        other_games=sum(other_games),
    )


def _find_sheets(source: Source) -> tuple[list[Sheet], list[Item]]:
    # Here, since openpyxl would slow the start-up of every command and worker.
    from tracker.exchange.readers.sheets.workbook import read_workbook

    tables = read_workbook(source) if is_workbook(source.file) else [read_delimited(source.file)]
    sheets: list[Sheet] = []
    passed_over: list[Item] = []
    first_seen: Sequence[SheetRow] = ()
    for table in tables:
        top = list(islice(table.rows, SEARCHED_ROWS))
        first_seen = first_seen or top
        if sheet := Sheet.load(table, top):
            sheets.append(sheet)
        elif top:
            where = _("Worksheet “%(name)s”") % {"name": shorten(table.name)}
            passed_over.append(LeftOut(where, _("It has no headings for a date and players.")))
    if not any(cell.strip(",;|: ") for row in first_seen for cell in row.cells):
        raise UnreadableFile(_("The file is empty."), "empty")
    if not sheets:
        raise _unknown_layout(first_seen)
    return sheets, passed_over


def _describe(layouts: Iterable[str]) -> str:
    return _("Spreadsheet with %(layout)s") % {"layout": "; ".join(dict.fromkeys(layouts))}


def _unknown_layout(top: Sequence[SheetRow]) -> UnreadableFile:
    row = max(top[:10], key=lambda row: sum(map(bool, row.cells)))
    found = ", ".join([f"“{shorten(cell)}”" for cell in row.cells if cell][:12])
    message = _(
        "The sheet's layout is not understood. Line %(line)d has %(found)s. Expected is a row of "
        "headings with Date, and one of these: Player, with a row per player; Player 1, Player 2 "
        "and so on; each person's name, over their results; or Winner and Players."
    )
    return UnreadableFile(message % {"line": row.line, "found": found}, "unknown_layout")
