"""The methods that are compared, each keeping the ratings of one league."""

from collections.abc import Sequence
from itertools import combinations
from typing import Protocol

from openskill.models import PlackettLuce

from benchmarks.leagues import PLAYERS, Game
from games.variants import STANDARD
from tracker.rankings.method import FITTED, Constants, Skill, rate_play, rested

PLAYS_A_NIGHT = 8
DAYS_BETWEEN_NIGHTS = 7


class Rater(Protocol):
    def rate(self, game: Game) -> Sequence[float]:
        """Learn from a game, and return the win chances as they stood before it."""

    def ratings(self) -> list[float]: ...


class Topout:
    """As in a club that meets weekly, so that the variance that returns with time is paid for."""

    def __init__(self, constants: Constants = FITTED) -> None:
        self.constants = constants
        self.skills = [Skill(0.0, constants.newcomer_deviation**2)] * PLAYERS
        self.last_played = [0] * PLAYERS
        self.plays = 0

    def rate(self, game: Game) -> Sequence[float]:
        today = self.plays // PLAYS_A_NIGHT * DAYS_BETWEEN_NIGHTS
        self.plays += 1
        before = [
            rested(self.skills[player], today - self.last_played[player], self.constants)
            for player in game.players
        ]
        chances, after = rate_play(before, game.finishes, STANDARD.target, self.constants)
        for player, skill in zip(game.players, after, strict=True):
            self.skills[player], self.last_played[player] = skill, today
        return chances

    def ratings(self) -> list[float]:
        return [skill.mean for skill in self.skills]


class Guessing:
    def rate(self, game: Game) -> Sequence[float]:
        return [1 / len(game.players)] * len(game.players)

    def ratings(self) -> list[float]:
        return [0.0] * PLAYERS


class Elo:
    """Every pair at the table is a match, a shared place a draw. K is split among the opponents."""

    def __init__(self, k: float) -> None:
        self.k = k
        self.points = [0.0] * PLAYERS

    def rate(self, game: Game) -> Sequence[float]:
        odds = [10 ** (self.points[player] / 400) for player in game.players]
        for first, second in combinations(range(len(odds)), 2):
            lead = game.finishes[second].place - game.finishes[first].place
            score = 0.5 if lead == 0 else float(lead > 0)
            change = self.k * (score - odds[first] / (odds[first] + odds[second])) / (len(odds) - 1)
            self.points[game.players[first]] += change
            self.points[game.players[second]] -= change
        return [each / sum(odds) for each in odds]

    def ratings(self) -> list[float]:
        return list(self.points)


class OpenSkill:
    """The package's Plackett-Luce model with its defaults, ranked by mean."""

    def __init__(self) -> None:
        self.model = PlackettLuce()
        self.teams = [[self.model.rating()] for _ in range(PLAYERS)]

    def rate(self, game: Game) -> Sequence[float]:
        chances = self.model.predict_win([self.teams[player] for player in game.players])
        self.update(game)
        return chances

    def update(self, game: Game) -> None:
        after = self.model.rate(
            [self.teams[player] for player in game.players],
            ranks=[finish.place for finish in game.finishes],
        )
        for player, team in zip(game.players, after, strict=True):
            self.teams[player] = team

    def ratings(self) -> list[float]:
        return [rating.mu for (rating,) in self.teams]
