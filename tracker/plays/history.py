"""Read the change log back: names in place of ids, and what each step altered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.variants import VARIANTS
from tracker.clubs.guests import shown_name
from tracker.clubs.models import Club, Player
from tracker.plays.drafts import FACTS, PlayDraft
from tracker.plays.models import Action, Change, Kind, Play
from tracker.web.formats import with_colon, written_date


@dataclass(frozen=True)
class HistoryStep:
    change: Change
    differences: list[str]


def changes_of(play: Play) -> QuerySet[Change]:
    changes = Change.objects.filter(kind=Kind.PLAY, object_id=play.pk)
    return changes.select_related("user", "link").order_by("-number")


def name_the_players(changes: Sequence[Change]) -> None:
    """Add each player's present name to the seats in these changes' contents."""
    seats = [seat for change in changes for seat in change.content.get("players", [])]
    players = Player.with_removed.in_bulk({seat["player"] for seat in seats})
    for seat in seats:
        player = players[seat["player"]]
        seat.update(name=player.name, guest=player.is_guest)


def steps_of(play: Play) -> list[HistoryStep]:
    """Newest first."""
    changes = list(changes_of(play))
    name_the_players(changes)
    return [
        HistoryStep(change, list(_differences(earlier.content, change.content)))
        if earlier and change.action == Action.UPDATED
        else HistoryStep(change, [])
        for change, earlier in zip(changes, [*changes[1:], None], strict=False)
    ]


def recall_seats(plays: Iterable[Play]) -> None:
    """Give each deleted one its `former_seats`, which only the log still holds."""
    deleted = {play.pk: play for play in plays if play.is_deleted}
    changes = Change.objects.filter(kind=Kind.PLAY, object_id__in=deleted).order_by("number")
    last = {change.object_id: change for change in changes}
    name_the_players(list(last.values()))
    for pk, change in last.items():
        deleted[pk].former_seats = change.content["players"]


def deleted_plays(club: Club, limit: int = 100) -> list[Change]:
    """The latest deletions that still stand, each with the play as it was."""
    deleted = Play.with_deleted.filter(club=club, is_deleted=True).values("pk")
    deletions = Change.objects.filter(kind=Kind.PLAY, action=Action.DELETED, object_id__in=deleted)
    latest: dict[int, Change] = {}
    for change in deletions.select_related("user", "link").order_by("-number")[:limit]:
        latest.setdefault(change.object_id, change)
    name_the_players(list(latest.values()))
    return list(latest.values())


def _differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    fields = {**FACTS, "position": Play._meta.get_field("position")}
    play_labels = {name: str(capfirst(field.verbose_name)) for name, field in fields.items()}
    # An entry logged before a fact existed had its default.
    before, after = (_readable(asdict(PlayDraft([])) | content) for content in (before, after))
    seat_labels = {
        "place": _("place"),
        "columns_claimed": _("count"),
        "columns": _("columns"),
        "turn_order": _("turn order"),
    }
    yield from _changed(play_labels, before, after)
    old, new = ({s["player"]: s for s in content["players"]} for content in (before, after))
    for player, seat in (old | new).items():
        if player not in new:
            yield _("%(name)s taken out") % seat
        elif player not in old:
            yield _("%(name)s added") % seat
        else:
            for line in _changed(seat_labels, old[player], seat):
                yield f"{seat['name']}, {line}"


def _readable(content: dict[str, Any]) -> dict[str, Any]:
    """The log holds slugs, ISO dates and stored names."""
    return content | {
        "played_on": written_date(date.fromisoformat(content["played_on"]), "numeric"),
        "variant": _(VARIANTS[content["variant"]].name),
        "players": [seat | {"name": shown_name(seat["name"])} for seat in content["players"]],
    }


def _changed(labels: dict[str, str], old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for key, label in labels.items():
        if _shown(old[key]) != _shown(new[key]):
            yield f"{with_colon(label)} {_shown(old[key])} → {_shown(new[key])}"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return "–" if value in (None, "") else str(value)
