"""Offer a changed row as a correction of its play; make the correction, and take it back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.notation import write_columns
from games.results import Finish
from games.variants import STANDARD, VARIANTS
from tracker.clubs.guests import shown_name
from tracker.clubs.models import Club, Player
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.keys import Keyed
from tracker.exchange.importing.report import MAX_REMARKS, Edit
from tracker.exchange.models import Import, PlayKey, digest
from tracker.exchange.reading import Found
from tracker.plays import players
from tracker.plays.checking import CheckedPlay, check_play
from tracker.plays.drafts import PlayDraft, facts_of
from tracker.plays.models import Change, Kind, Play
from tracker.plays.recording import amend
from tracker.plays.tables import check_table
from tracker.plays.writing import Writer

Outline = tuple[str, str, bool, tuple[tuple[int, int, int, tuple[int, ...]], ...]]
"""A day, a variant, whether rated, and each seat's player (0 for a guest), place and claims."""


def may_differ(found: Found) -> bool:
    """Whether a sheet's row states a result that its key does not cover."""
    draft = found.draft
    is_moved = found.origin and found.origin.day != draft.played_on
    has_more = draft.uuid or not draft.rated or any(seat.place for seat in draft.players)
    return bool(found.origin and (is_moved or has_more))


def outline(play: CheckedPlay) -> Outline:
    seats = ((0 if one.is_guest else one.pk or -1, finish) for one, finish in play.by_place())
    return _outline(str(play.played_on), play.variant, play.facts["rated"], seats)


def logged_results(club: Club, plays: Sequence[int]) -> set[Outline]:
    """Every version of these plays. A row that says what one once did is old, not edited."""
    log = club.changes.filter(kind=Kind.PLAY, object_id__in=plays)
    versions = list(log.values_list("content", flat=True)) if plays else []
    ids = {seat["player"] for one in versions for seat in one["players"]}
    guests = set(Player.with_removed.filter(pk__in=ids, is_guest=True).values_list("pk", flat=True))
    return {
        _outline(
            one["played_on"],
            one["variant"],
            one.get("rated", True),
            (
                (0 if (pk := seat.pop("player")) in guests else pk, Finish(**seat))
                for seat in one["players"]
            ),
        )
        for one in versions
    }


def _outline(day: str, variant: str, rated: bool, seats: Iterable[tuple[int, Finish]]) -> Outline:
    table = (
        (
            player,
            one.place,
            -1 if one.columns_claimed is None else one.columns_claimed,
            tuple(one.columns or ()),
        )
        for player, one in seats
    )
    return day, variant, rated, tuple(sorted(table))


def offer(job: Job, row: Keyed, pk: int, checked: CheckedPlay) -> bool:
    """Returns whether the row is to be added as a play of its own after all."""
    report, where = job.report, row.found.where
    play = job.club.plays.with_seats().filter(pk=pk).first()  # a deleted one stays deleted
    stored = [(seat.player, seat.finish) for seat in play.seats.all()] if play else []
    if play and not (row.found.origin and row.found.origin.says_if_rated):
        checked = replace(checked, facts={**checked.facts, "rated": play.rated})
    now = in_words(checked.facts, checked.by_place())
    seats = ((0 if one.is_guest else one.pk, finish) for one, finish in stored)
    as_stored = play and _outline(str(play.played_on), play.variant_id, play.rated, seats)
    if not play or outline(checked) == as_stored:
        report.already_present += 1
        job.show(where, _("Already here."))
        return False
    answer = job.choices.edits.get(pk, job.choices.other_edits)
    answer = "" if answer == "add" and row.play else answer  # its key is taken
    if len(report.edits) < MAX_REMARKS:
        report.edits.append(Edit(where, pk, in_words(facts_of(play), stored), now, answer))
    if answer == "correct":
        said = {name: value for name, value in checked.facts.items() if value not in ("", None)}
        _correct(job, row, play, replace(checked, facts=facts_of(play) | said))
        job.show(where, checked)
    elif not answer:
        report.already_present += 1
        job.show(where, _("Already here, with another result."))
    return answer == "add"


def in_words(facts: Mapping[str, Any], seats: Iterable[tuple[Player, Finish]]) -> str:
    def seat(player: Player, finish: Finish) -> str:
        count = "" if finish.columns_claimed is None else str(finish.columns_claimed)
        claims = f"{count}: {write_columns(finish.columns)}" if finish.columns else count
        notes = ", ".join(filter(None, [_("guest") if player.is_guest else "", claims]))
        return f"{finish.place}. {shown_name(player.name)}" + (f" ({notes})" if notes else "")

    variant = "" if facts["variant"] == STANDARD.slug else f", {_(VARIANTS[facts['variant']].name)}"
    friendly = "" if facts["rated"] else ", " + _("friendly")
    return f"{facts['played_on']}{variant}{friendly}: {', '.join(seat(*pair) for pair in seats)}"


def _correct(job: Job, row: Keyed, play: Play, checked: CheckedPlay) -> None:
    try:
        check_table(job.club, checked.facts, checked.players, checked.result, play.pk)
    except ValidationError as refusal:
        job.refuse(row.found.where, " ".join(refusal.messages))
        return
    job.cast.admit(checked.players)
    job.report.corrected += 1
    job.report.will_store(checked, replacing=play.pk)
    job.pending.corrections.append((play, checked, () if row.play else row.keys))


def correct(writer: Writer, job: Job) -> list[tuple[int, int]]:
    """Make the corrections, and return each play's id and new version."""
    replaced: set[int] = set()
    for play, checked, keys in job.pending.corrections:
        replaced.update(seat.player_id for seat in play.seats.all())
        amend(writer, play, checked)
        if keys:
            _rekey(play, keys)
    if replaced:  # remove those whom only a misread or mistyped row had brought in
        made = job.club.imports.values_list("made", flat=True)
        imported = replaced & {pk for one in made for pk in one.get("players", [])}
        idle = job.club.players.filter(pk__in=imported, seats=None, user=None, live_seats=None)
        players.remove(writer, list(idle.filter(entries=None)))
    return [(play.pk, play.version) for play, _checked, _keys in job.pending.corrections]


def _rekey(play: Play, keys: Sequence[str]) -> None:
    """The play stays its first import's. Its old key is free for a row that says the old thing."""
    old = PlayKey.objects.filter(club=play.club, play=play)
    if origin := old.values_list("origin", flat=True).first():
        old.delete()
        PlayKey.objects.bulk_create(
            PlayKey(club=play.club, key=key, play=play, origin_id=origin) for key in keys
        )


def take_back(writer: Writer, record: Import) -> None:
    """Undo an import's corrections, but for plays that have been changed again since."""
    for pk, version in record.made.get("corrected", []):
        if play := record.club.plays.with_seats().filter(pk=pk, version=version).first():
            log = Change.objects.filter(kind=Kind.PLAY, object_id=pk).order_by("-number")
            draft = PlayDraft.from_content(log[1].content)
            draft = replace(draft, players=players.reseat_table(draft.players))
            amend(writer, play, check_play(record.club, draft, play_id=pk))
            _rekey(play, [digest(str(uuid4()))])  # either version of its row is found by likeness
