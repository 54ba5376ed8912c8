"""Sort a file's plays into those to add, those to correct and those that the club has."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.exchange.importing import correcting
from tracker.exchange.importing.job import Job
from tracker.exchange.importing.keys import Keyed, KeyReader, shortened
from tracker.exchange.importing.recognising import recognise
from tracker.exchange.importing.report import SAMPLE_PLAYS, Remark
from tracker.exchange.importing.twins import TwinFinder
from tracker.exchange.reading import Found, UnreadableFile
from tracker.exchange.sealing import SealedPlays
from tracker.plays.checking import CheckedPlay, check_play


class PlayImporter:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._sealed = SealedPlays(job.club)
        self._keys = KeyReader(job, self._sealed)
        self._accounted_for, self._edited = recognise(job, self._sealed)
        self._twins = TwinFinder(job.club, self._accounted_for)
        self._ids: set[int] = set()

    def add(self, batch: Sequence[tuple[int, Found]]) -> None:
        """Each play comes with its number among the file's items."""
        job, report = self.job, self.job.report
        keyed = self._keys.look_up(batch)
        self._accounted_for.update(one.play for one in keyed if one.play)
        self._twins.look_at(one.found.draft.played_on for one in keyed if not one.play)
        doubtful = [one for one in keyed if one.play and correcting.may_differ(one.found)]
        known = correcting.logged_results(job.club, [one.play or 0 for one in doubtful])
        new: list[tuple[CheckedPlay, list[str]]] = []
        for one in keyed:
            if one.play or not self._ids.isdisjoint(map(shortened, one.keys)):
                self._meet_again(one, known)
            elif (checked := self._check(one)) and self._is_new(one, checked):
                new.append((checked, one.keys))
                if one.found.keys or one.found.draft.uuid:  # other keys never come twice
                    self._ids.update(map(shortened, one.keys))
                job.cast.admit(checked.players)
                job.show(one.found.where, checked)
                report.will_store(checked)
        report.added += len(new)
        report.sample += [checked for checked, _keys in new[: SAMPLE_PLAYS - len(report.sample)]]
        job.pending.add_plays(new)

    def _meet_again(self, one: Keyed, known: set[correcting.Outline]) -> None:
        """A key says nothing of places, of time zones or, if it is an id, of the result."""
        if one.play and known and correcting.may_differ(one.found):
            try:
                checked = self._checked(one.found)
            except ValidationError:
                checked = None
            is_ours = checked and all(player.pk or player.is_guest for player in checked.players)
            if checked and is_ours and correcting.outline(checked) not in known:
                correcting.offer(self.job, one, one.play, checked)
                return
        self._is_present(one)

    def _is_present(self, one: Keyed) -> None:
        self.job.report.already_present += 1
        self.job.show(one.found.where, _("Already here."))

    def _is_new(self, one: Keyed, checked: CheckedPlay) -> bool:
        job = self.job
        if self._sealed.claim(checked):
            self._is_present(one)
            return False
        if play := self._edited.get(one.number):
            return correcting.offer(job, one, play, checked)
        if not self._twins.has_twin(checked):
            return True
        remark = Remark(one.found.where, _("The club has a play of this date, players and winner."))
        (job.leave_out if job.choices.skip_twins else job.report.twins.note)(remark)
        return not job.choices.skip_twins

    def _check(self, one: Keyed) -> CheckedPlay | None:
        job, found = self.job, one.found
        if found.missing_winner:
            seats, winner = list(found.draft.players), job.choices.winners.get(one.number, -1)
            remark = Remark(found.where, found.missing_winner, one.number, [s.name for s in seats])
            if winner not in range(len(seats)):
                job.leave_out(remark)
                return None
            job.report.picked.append(remark)
            seats[winner] = replace(seats[winner], winner=True)
            found = replace(found, draft=replace(found.draft, players=seats))
        try:
            return self._checked(found)
        except UnreadableFile:
            raise
        except ValidationError as refusal:
            job.refuse(found.where, " ".join(refusal.messages))
            return None

    def _checked(self, found: Found) -> CheckedPlay:
        cast = self.job.cast
        seats = [cast.seat(*pair) for pair in zip_longest(found.draft.players, found.people)]
        return check_play(self.job.club, replace(found.draft, players=seats), roster=cast.roster)
