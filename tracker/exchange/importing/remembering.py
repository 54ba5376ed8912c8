"""The answers that a club gave to earlier imports. They are kept with the import that had them."""

from dataclasses import asdict, replace
from typing import Any
from zoneinfo import ZoneInfo

from tracker.clubs.models import Club
from tracker.clubs.text import name_key
from tracker.exchange.answers import NameAnswers, Remembered, SheetAnswers
from tracker.exchange.importing.report import Choices
from tracker.exchange.reading import Reading, Source
from tracker.exchange.roles import ColumnRole

_LOOKED_BACK = 100


def recalled(club: Club) -> dict[int, dict[str, Any]]:
    """By import, newest first. An import that was undone is forgotten."""
    imports = club.imports.filter(is_undone=False).exclude(answers={}).order_by("-pk")
    return dict(imports.values_list("pk", "answers")[:_LOOKED_BACK])


def informed(source: Source, club: Club, choices: Choices) -> Source:
    """The source, with all that the club and the person know about it."""
    earlier = list(recalled(club).values())
    names = NameAnswers(choices.same_as, choices.guests)
    tables = [_table(table) for one in earlier for table in one["tables"]]
    if choices.other_edits == "add" and source.answers.date:  # they are not those plays again
        tables = [table._replace(dated=()) for table in tables]
    return replace(
        source,
        names=names.over(_names(club, earlier[0])) if earlier else names,
        remembered=tables,
        zone=ZoneInfo(club.timezone),
    )


def to_store(club: Club, source: Source, reading: Reading) -> dict[str, Any]:
    if not reading.to_remember:
        return {}
    names = source.names
    tables = [one._asdict() | {"answers": asdict(one.answers)} for one in reading.to_remember]
    stored: dict[str, Any] = _storable(
        {
            "tables": tables,
            "same_as": dict(names.same_as),
            "guests": list(names.guests),
            "were_players": _players_among(club, [*names.same_as, *names.guests]),
        }
    )
    return stored


def _storable(value: Any) -> Any:
    """An answer may be about any text at all, but PostgreSQL takes no NUL or lone surrogate."""
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    if isinstance(value, dict):
        return {_storable(key): _storable(one) for key, one in value.items()}
    return list(map(_storable, value)) if isinstance(value, list | tuple) else value


def _names(club: Club, stored: dict[str, Any]) -> NameAnswers:
    """An answer lapses once the club gains a player of that very name."""
    names = [*stored["same_as"], *stored["guests"]]
    lapsed = set(_players_among(club, names)) - set(stored["were_players"])
    same = {name: meant for name, meant in stored["same_as"].items() if name not in lapsed}
    return NameAnswers(same, [name for name in stored["guests"] if name not in lapsed])


def _players_among(club: Club, names: list[str]) -> list[str]:
    keys = set(club.players.regulars().values_list("name_key", flat=True)) if names else set()
    return [name for name in names if name_key(name) in keys]


def _table(stored: dict[str, Any]) -> Remembered:
    columns = {name: ColumnRole(role) for name, role in stored["answers"]["columns"].items()}
    answers = SheetAnswers.of(stored["answers"], columns)
    return Remembered(**stored)._replace(answers=answers)
