"""A report, arranged for the preview page."""

from typing import Any

from tracker.clubs.models import Club
from tracker.clubs.text import sort_key
from tracker.exchange.answers import ShownTable
from tracker.exchange.forms import GUEST, ChoicesForm
from tracker.exchange.importing.report import ImportReport, file_order
from tracker.exchange.roles import ColumnRole

# Together they keep the form under Django's limit of 1,000 fields.
LISTED_COLUMNS = 60
LISTED_NAMES = 60
LISTED_EDITS = 100
LISTED_LEFT_OUT = 700
LISTED_MISTAKES = 200
_OFFERED_PLAYERS = 150
_SETTINGS = ["date_order", "date", "year", "me", "against", "variant", "heading_row"]


def preview_context(club: Club, report: ImportReport, form: ChoicesForm) -> dict[str, Any]:
    typed = {one.topic for one in report.questions if not one.options}
    return {
        "report": report,
        "is_asking": bool(report.questions and not report.mistakes),
        "questions": [
            {
                "text": one.text,
                "options": [(label, form.answering(one, value)) for value, label in one.options],
                "field": form[one.topic] if one.topic in typed else None,
            }
            for one in report.questions
        ],
        "tables": [_table(table, report, form) for table in report.tables[:20]],
        "roles": ColumnRole.choices,
        "settings": [form[name] for name in _SETTINGS if name not in typed],
        "has_settings": any(name in form.said for name in _SETTINGS),
        "mistakes": report.mistakes[:LISTED_MISTAKES],
        "left_out": [
            (one, form.said.get(f"winner:{one.number}"))
            for one in sorted([*report.picked, *report.left_out][:LISTED_LEFT_OUT], key=file_order)
        ],
        "edits": report.edits[:LISTED_EDITS],
        "correct_all": form.query(
            {"edits": "correct"} | {f"edit:{pk}": "" for pk in form.named("edit:")}
        ),
        **_names(club, report, form),
    }


def _table(table: ShownTable, report: ImportReport, form: ChoicesForm) -> dict[str, Any]:
    answered = form.named("role:")
    shown = table.columns[: max(8, LISTED_COLUMNS // len(report.tables))]
    return {
        "shown": table,
        "columns": [(column, column.reference in answered) for column in shown],
        "outcomes": [(where, report.outcomes.get(where, "")) for where in table.rows],
    }


def _names(club: Club, report: ImportReport, form: ChoicesForm) -> dict[str, Any]:
    answered = form.named("same:")
    near = {name: other for name, other in report.new_players if other}
    uses = sorted(report.names, key=lambda use: use.name not in near and use.name not in answered)
    listed = sorted(uses[:LISTED_NAMES], key=lambda use: (not use.is_new, sort_key(use.name)))
    regulars = club.players.regulars().order_by("sort_key").values_list("name", flat=True)
    people = {*regulars[:_OFFERED_PLAYERS], *near.values(), *answered.values()} - {GUEST}
    people |= {use.player for use in listed if not use.is_guest}
    # Such as a nickname that stands only under "Winner".
    unseated = [name for name in answered if all(use.name != name for use in listed)]
    return {
        "names": [(use.name, use, answered.get(use.name)) for use in listed]
        + [(name, None, answered[name]) for name in unseated[:LISTED_NAMES]],
        "people": sorted(people, key=sort_key),
        "guest": GUEST,
        "suggestions": [
            (name, other, form.query({f"same:{name}": other})) for name, other in near.items()
        ],
    }
