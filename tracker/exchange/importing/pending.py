"""What an import is going to store, collected while it reads with no lock held."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tracker.clubs.models import Club, Player
from tracker.exchange.reading import FoundLiveGame, FoundTournament
from tracker.plays.checking import CheckedPlay
from tracker.plays.models import Play
from tracker.rankings.models import Season
from tracker.storage.spool import Spool
from tracker.tournaments.models import Tournament

Seating = list[int | str]
"""For a regular, a number that `Pending` gave them; for a guest, the name."""


class Pending:
    def __init__(self, club: Club) -> None:
        self.club = club
        self.seasons: list[Season] = []
        self.tournaments: list[tuple[Tournament, FoundTournament]] = []
        self.corrections: list[tuple[Play, CheckedPlay, Sequence[str]]] = []
        """Each with its play's new keys, if it gets any."""
        self._plays: Spool[list[tuple[CheckedPlay, Seating, list[str]]]] = Spool()
        self._games: Spool[tuple[FoundLiveGame, Seating]] = Spool()
        self._regulars: dict[int, Player] = {}

    def add_plays(self, plays: Sequence[tuple[CheckedPlay, list[str]]]) -> None:
        if plays:
            self._plays.add([(replace(p, players=()), self._pack(p.players), k) for p, k in plays])

    def plays(self) -> Iterator[list[tuple[CheckedPlay, list[str]]]]:
        """In batches, each play with its keys."""
        for batch in self._plays:
            yield [(replace(play, players=self._unpack(who)), keys) for play, who, keys in batch]

    def add_game(self, game: FoundLiveGame, players: Sequence[Player]) -> None:
        self._games.add((game, self._pack(players)))

    def games(self) -> Iterator[tuple[FoundLiveGame, list[Player]]]:
        return ((game, self._unpack(seating)) for game, seating in self._games)

    def _pack(self, players: Sequence[Player]) -> Seating:
        self._regulars.update((id(one), one) for one in players if not one.is_guest)
        return [one.name if one.is_guest else id(one) for one in players]

    def _unpack(self, seating: Seating) -> list[Player]:
        return [
            self._regulars[who]
            if isinstance(who, int)
            else Player(club=self.club, name=who, is_guest=True)
            for who in seating
        ]
