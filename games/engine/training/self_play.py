"""Games between networks, and the lessons that their turns give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from games.engine.boards import Boards, Floats
from games.engine.network import Network
from games.engine.scope import TARGETS
from games.engine.training.compiling import LANES
from games.engine.training.fitting import Lessons
from games.engine.training.quick_solver import new_turns, set_lane, solve
from games.engine.training.quick_stops import new_valuer, prepare
from games.engine.training.rollouts import play_turn, seed_dice

TRACE = 0.5
"""How much of what later turns showed the network to have missed is added to a turn's lesson."""
LONGEST_GAME = 400


@dataclass(slots=True)
class Game:
    """Its lists have an item for each turn, seen from that turn's mover."""

    networks: Sequence[Network]
    sloppiness: Sequence[float]
    """For each seat, the share of its turns that it plays carelessly."""
    board: Boards
    boards: list[Boards] = field(default_factory=list)
    solved: list[Floats] = field(default_factory=list)
    """The chances before the first roll, by the solver."""
    ended: list[Floats] = field(default_factory=list)
    """The chances after the stop or bust, by the network."""
    careless: list[bool] = field(default_factory=list)
    is_over: bool = False

    @property
    def seat(self) -> int:
        return len(self.boards) % len(self.networks)

    def result_without_luck(self, seat: int) -> float:
        turns = np.arange(len(self.boards))
        place = (seat - turns) % len(self.networks)
        luck = (np.array(self.ended) - self.solved)[turns, place].sum()
        return float(self.ended[-1][place[-1]] - luck)

    def lessons(self, target: int) -> Lessons:
        """The solver's value of each turn, corrected by the turns after it. Luck stays out."""
        chances = np.array(self.solved)
        from_last_mover = np.roll(np.arange(len(self.networks)), 1)
        for number in reversed(range(len(chances) - 1)):
            if not self.careless[number]:
                missed = chances[number + 1, from_last_mover] - self.ended[number]
                chances[number] += TRACE * missed
        return Lessons(np.array(self.boards), np.full(len(chances), TARGETS.index(target)), chances)


def play_games(games: Sequence[Game], target: int, random: np.random.Generator) -> None:
    """Play them all to the end, sixteen at a time. All have the same number of players."""
    seed_dice(int(random.integers(1 << 31)))
    turns, valuers = new_turns(), [new_valuer(len(games[0].board)) for _ in range(LANES)]
    waiting, playing = list(games[LANES:]), list(games[:LANES])
    while playing:
        turns.factors.fill(1)
        for lane, game in enumerate(playing):
            prepare(valuers[lane], game.networks[game.seat], game.board, TARGETS.index(target))
            set_lane(turns, lane, valuers[lane], game.board, target)
        solve(turns)
        for lane, game in enumerate(playing):
            careless = random.random() < game.sloppiness[game.seat]
            game.boards.append(game.board)
            solved, ended, game.board, won = play_turn(
                turns, lane, valuers[lane], game.board, target, careless
            )
            game.solved.append(solved)
            game.ended.append(ended)
            game.careless.append(careless)
            game.is_over = won or len(game.boards) == LONGEST_GAME
        playing = [game for game in playing if not game.is_over]
        while waiting and len(playing) < LANES:
            playing.append(waiting.pop())
