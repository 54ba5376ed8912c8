"""Names that make mistakes of their rows, and that one answer each would put right."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.clubs.similar import NameMatcher
from tracker.exchange.answers import Question
from tracker.exchange.readers.sheets.layouts import Layout
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.results import UnknownWinner
from tracker.exchange.readers.sheets.tables import shorten
from tracker.plays.drafts import PlayDraft

_MOST = 50


class Slips:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._seated_twice: Counter[str] = Counter()
        self._winners: dict[str, list[str]] = {}
        """Each with the players who were at all of their tables."""

    def look_at(self, play: PlayDraft) -> None:
        names = [seat.name for seat in play.players if not seat.guest]
        if len(set(names)) < len(names) <= MAX_PLAYERS and len(self._seated_twice) < _MOST:
            self._seated_twice[max(names, key=names.count)] += 1

    def note(self, winner: UnknownWinner) -> None:
        """Someone who plays on other days is a slip in one row, not another name for a player."""
        is_other_name = self.layout.adds_winner or folded(winner.name) not in self.layout.names
        if is_other_name and len(self._winners) < _MOST:
            before = self._winners.get(winner.name, list(winner.players))
            self._winners[winner.name] = [one for one in before if one in winner.players] or before

    def questions(self) -> Iterator[Question]:
        for name, times in self._seated_twice.items():
            if times > 1 or name.islower():
                text = _("“%(name)s” has two seats in one play. Is it a word for someone unknown?")
                options = [("", _("Yes, a guest"))]
                yield Question("name", text % {"name": shorten(name)}, [name], options)
        for name, players in self._winners.items():
            nearest = NameMatcher(players).closest(name)
            options = [(one, one) for one in sorted(players, key=lambda one: one != nearest)]
            if self.layout.adds_winner:
                options.append((name, _("Someone else")))
            text = _("Which of the players is the winner “%(name)s”?") % {"name": shorten(name)}
            yield Question("name", text, [name], options)
