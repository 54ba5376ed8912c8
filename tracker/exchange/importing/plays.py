"""Add a file's plays that the club does not have yet."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.report import SAMPLE_PLAYS, Remark
from tracker.exchange.importing.twins import TwinFinder
from tracker.exchange.models import PlayKey, digest
from tracker.exchange.reading import Found
from tracker.exchange.sealing import SealedPlays
from tracker.plays.checking import CheckedPlay, check_play
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Play
from tracker.storage.bulk import insert_rows

_name_key = lru_cache(maxsize=4096)(name_key)
_spelling_key = lru_cache(maxsize=4096)(spelling_key)


class PlayImporter:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._occurrences: Counter[str] = Counter()
        self._unstored_keys: set[str] = set()
        self._twins = TwinFinder(job.club)
        self._sealed = SealedPlays(job.club)

    def add(self, batch: Sequence[tuple[int, Found]]) -> None:
        """Each play comes with its number among the file's items."""
        if not batch:
            return
        job, report = self.job, self.job.report
        keyed = [(number, found, *self._keys(found)) for number, found in batch]
        wanted = [key for _number, _found, keys, older in keyed for key in keys + older]
        stored = set(job.club.play_keys.filter(key__in=wanted).values_list("key", flat=True))
        stored |= self._sealed.among(wanted)
        uuids = [found.draft.uuid for _number, found in batch if found.draft.uuid]
        namesakes = Play.with_deleted.filter(club=job.club, uuid__in=uuids)
        taken = set(namesakes.values_list("uuid", flat=True))
        self._twins.look_at(found.draft.played_on for _number, found in batch)
        new: list[tuple[CheckedPlay, list[str]]] = []
        for number, found, keys, older in keyed:
            if found.draft.uuid in taken or any(
                k in stored or k in self._unstored_keys for k in keys + older
            ):
                report.already_present += 1
            elif (checked := self._check(number, found)) and self._is_wanted(found, checked):
                new.append((checked, keys))
                self._unstored_keys.update(keys)
                job.cast.admit(checked.players)
        report.added += len(new)
        report.sample += [checked for checked, _keys in new[: SAMPLE_PLAYS - len(report.sample)]]
        if new and job.writer:
            plays = job.writer.add_plays([checked for checked, _keys in new])
            rows = (
                (job.club.pk, key, play.pk, job.record.pk)
                for play, (_checked, keys) in zip(plays, new, strict=True)
                for key in keys
            )
            insert_rows(PlayKey, ["club", "key", "play", "origin"], list(rows))
            self._unstored_keys.clear()

    def _keys(self, found: Found) -> tuple[list[str], list[str]]:
        """The keys to store for a play, and others that it may be stored under already."""
        ids = {*found.keys, *([f"uuid:{found.draft.uuid}"] if found.draft.uuid else [])}
        if ids:
            return [digest(one) for one in ids], []
        as_spelt = self._counted(_fingerprint(found.draft, _spelling_key))
        names = [seat.name for seat in found.draft.players if "'" in _name_key(seat.name)]
        if not names or any(len(self.job.cast.roster.called(name)) > 1 for name in names):
            return [as_spelt], []
        # So that a sheet is still the same after an editor has curled its apostrophes.
        folded = self._counted(f"any apostrophe\n{_fingerprint(found.draft, _name_key)}")
        return [folded], [as_spelt]

    def _counted(self, fingerprint: str) -> str:
        """Counting equal results is what tells a rematch from a repeated import."""
        result = digest(fingerprint)
        self._occurrences[result] += 1
        return digest(f"{result}:{self._occurrences[result]}")

    def _is_wanted(self, found: Found, checked: CheckedPlay) -> bool:
        if self._sealed.claim(checked):
            self.job.report.already_present += 1
            return False
        if not self._twins.has_twin(checked):
            return True
        report, skip = self.job.report, self.job.choices.skip_twins
        reason = _("A play of this date, players and winner was logged by hand.")
        (report.left_out if skip else report.twins).note(Remark(found.where, reason))
        return not skip

    def _check(self, number: int, found: Found) -> CheckedPlay | None:
        job, seats = self.job, list(found.draft.players)
        if found.missing_winner:
            winner = job.choices.winners.get(number, -1)
            if winner not in range(len(seats)):
                names = [seat.name for seat in seats]
                job.report.left_out.note(Remark(found.where, found.missing_winner, number, names))
                return None
            seats[winner] = replace(seats[winner], winner=True)
        try:
            seats = [job.cast.seat(*pair) for pair in zip_longest(seats, found.people)]
            return check_play(job.club, replace(found.draft, players=seats), roster=job.cast.roster)
        except ValidationError as refusal:
            job.refuse(found.where, " ".join(refusal.messages))
            return None


def _fingerprint(draft: PlayDraft, fold: Callable[[str], str]) -> str:
    """Stored keys are made from this, so it must never change."""
    seats = (
        f"{fold(seat.name)}|{seat.winner:d}|{seat.columns_claimed if not seat.columns else ''}"
        f"|{','.join(map(str, sorted(seat.columns or ())))}"
        for seat in draft.players
    )
    return "\n".join([f"{draft.played_on}|{draft.variant}", *sorted(seats)])
