"""An import's report as text, for the command."""

import shlex
from collections.abc import Iterator

from django.utils.text import Truncator

from tracker.exchange.answers import ShownTable
from tracker.exchange.importing.correcting import in_words
from tracker.exchange.importing.report import ImportReport
from tracker.exchange.readers.sheets.tables import shorten
from tracker.exchange.roles import ColumnRole

_WIDEST_CELL = 18
_MISTAKES_OF_A_HOPELESS_FILE = 20


def report_lines(report: ImportReport, dry_run: bool, failed: bool) -> Iterator[str]:
    yield f"Read as: {report.format}"
    for table in report.tables:
        if dry_run or failed:
            yield from ("", *_grid(table, report), "")
        if table.ignored:
            yield f"Ignored columns: {', '.join(map(shorten, table.ignored))}"
    if not failed or (dry_run and report.mistakes):
        yield from _summary(report, dry_run)
    if not failed:
        yield from (f"Skipped {mistake}" for mistake in report.mistakes)


def refusal_lines(report: ImportReport) -> Iterator[str]:
    if report.is_cut_short:
        yield "Nothing was imported, and reading stopped at a long run of mistakes. The first:"
        yield from map(str, report.mistakes[:_MISTAKES_OF_A_HOPELESS_FILE])
    elif report.mistakes:
        yield "Nothing was imported. Fix these, or leave them out with --skip-invalid:"
        yield from map(str, report.mistakes)
    else:
        yield "Nothing was imported yet."
    for question in report.questions:
        yield f"{question.text} Answer with:"
        yield from (f"  {flags}" for flags in question.ways_to_answer)


def _grid(table: ShownTable, report: ImportReport) -> Iterator[str]:
    """The first rows under their columns' roles, each with the play that it gives."""
    if table.name:
        yield f"Worksheet “{shorten(table.name)}”"
    read = [one for one in table.columns if one.role is not ColumnRole.IGNORE]
    columns = [
        [one.letter, f"[{one.role.value}]", one.heading, *one.cells]
        for one in (table.columns if len(table.columns) <= 16 else read[:24])
    ]
    columns = [[Truncator(shorten(text)).chars(_WIDEST_CELL) for text in one] for one in columns]
    widths = [max(map(len, column)) for column in columns]
    outcomes = (report.outcomes.get(where, "") for where in table.rows)
    said = [
        one if isinstance(one, str) else in_words(one.facts, one.by_place()) for one in outcomes
    ]
    for cells, outcome in zip(zip(*columns, strict=True), ["", "", "", *said], strict=False):
        line = "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        if line.strip():
            yield f"  {line}  → {outcome}" if outcome else f"  {line.rstrip()}"


def _summary(report: ImportReport, dry_run: bool) -> Iterator[str]:
    yield f"{'Plays to add' if dry_run else 'Plays added'}: {report.added}"
    yield f"Already present: {report.already_present}"
    counts = {
        "Plays to correct" if dry_run else "Plays corrected": report.corrected,
        "Seasons": report.seasons,
        "Live games": report.live_games,
        "Tournaments": report.tournaments,
        "Other games, ignored": report.other_games,
        "With mistakes": report.mistakes.total,
        "Left out": report.left_out.total,
    }
    yield from (f"{label}: {count}" for label, count in counts.items() if count)
    yield from (f"  {remark}" for remark in report.left_out)
    if report.twins:
        yield f"Perhaps here already (--skip-twins leaves them out): {report.twins.total}"
        yield f"  {', '.join(remark.where for remark in report.twins)}"
    if left := [edit for edit in report.edits if not edit.answer]:
        yield f"Changed since they were imported, and left as they are: {len(left)}"
        yield from (f"  {edit.where}: {edit.now}. Play {edit.play} is {edit.was}." for edit in left)
        yield "  --edits correct corrects these plays; --edits add takes the rows for new ones."
    if report.takes_settings:
        yield "The club has no plays, so it takes the file's ranking settings."
    if report.new_players:
        yield f"New players: {', '.join(player.name for player in report.new_players)}"
    for name, near in report.new_players:
        if near:
            advice = f"add --same {shlex.join([name, near])}" if dry_run else "merge them"
            yield f"  Is {name} the same as {near}? If so, {advice}."
    if dry_run:
        yield "This was a dry run: nothing has changed."
    elif not report.adds_anything:
        yield "Nothing new, so nothing has changed."
