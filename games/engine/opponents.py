"""Three computer players, each with a character. None of them rolls, or knows of, any dice."""

from random import Random

from games.engine.analysis import after_bust, analyse
from games.engine.findings import Choice, RollAgain
from games.engine.scope import Level
from games.events import Move, Stop
from games.odds import bust_chance
from games.position import Phase, Position

TIMID_NERVE = (0.3, 0.9)
"""The easy player stops once a roll is expected to lose this many steps: a new whim each time."""
TIMID_WHIMS = 0.25
"""The share of its moves that it picks at random."""
BOLD_DENIAL = 0.45
"""The share of a roll's risk that the medium player overlooks, unless a column is at stake."""
BOLD_BLUR = 0.015
"""How far it misjudges the chance after a move."""


def choose(position: Position, level: Level, random: Random) -> Choice:
    """What the computer does next. `random` is for its whims, and should not be the dice's.

    Raises `ValueError` if the game is over, and `NotCovered` as `analyse` does.
    """
    if position.phase is Phase.OVER:
        raise ValueError("The game is over.")
    if position.phase is Phase.ROLL:
        return RollAgain()
    if position.stopping_wins:
        return Stop()
    return _PLAYERS[level](position, random)


def _timid(position: Position, random: Random) -> Choice:
    """Banks early, likes the middle columns, and never looks at the other players."""
    if position.phase is Phase.MOVE:
        if random.random() < TIMID_WHIMS:
            return Move(random.choice(position.moves))
        return Move(max(position.moves, key=lambda move: sum(7 - abs(7 - one) for one in move)))
    risk = (bust_chance(position) or 0) * position.steps_at_stake
    has_had_enough = position.topped or risk >= random.uniform(*TIMID_NERVE)
    return Stop() if position.can_stop and has_had_enough else RollAgain()


def _bold(position: Position, random: Random) -> Choice:
    """Sees the board nearly as the engine does, but cannot resist one more roll."""
    chances = {option.event: option.win_chance for option in analyse(position).options}
    if position.phase is Phase.MOVE:
        return max(chances, key=lambda move: random.gauss(chances[move], BOLD_BLUR))
    at_stake = chances[Stop()] - after_bust(position)[position.seat]
    overlooked = 0 if position.topped else BOLD_DENIAL * (bust_chance(position) or 0) * at_stake
    return RollAgain() if chances[RollAgain()] + overlooked > chances[Stop()] else Stop()


def _best(position: Position, random: Random) -> Choice:
    return analyse(position).options[0].event


_PLAYERS = {Level.EASY: _timid, Level.MEDIUM: _bold, Level.HARD: _best}
