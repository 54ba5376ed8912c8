"""The game's values can be kept in sets, copied, and sent to another process."""

import copy
import pickle
from dataclasses import replace

import pytest

from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.geometry import Geometry
from games.logbook import Logbook, Undo
from games.luck import Luck
from games.messages import Message
from games.notation import UnreadableColumns
from games.position import Position
from games.results import Fault, InvalidResult, Report, settle
from games.simulation import SimulatedPlayer
from games.turns import IllegalEvent
from games.variants import STANDARD, VARIANTS
from tests.games.positions import position, simulated_games

each_way = pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))],
    ids=["copy", "deepcopy", "pickle"],
)
BOOK = Logbook(Position.opening(STANDARD, 2)).after_all([Roll((3, 4, 3, 4)), Move((7, 7)), Stop()])
FAULT = Fault("code", Message("%(name)s has %(columns)s", name="Ada", columns=[2, 3]))
VALUES = [
    *(BOOK, BOOK.steps[1], STANDARD, Geometry(), SimulatedPlayer(), FAULT, FAULT.message),
    *(Roll((1, 2, 3, 4)), Move((7,)), Stop(), Claim(0, (2,)), ClaimsOnly(), Undo()),
    Report("Ada", columns=(6, 7, 8)),
    settle(STANDARD, [Report("Ada", columns=[6, 7, 8]), Report("Ben")]),
]


@each_way
@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_duplicate_is_the_same_key(value, duplicate):
    assert duplicate(value) in {value}


@each_way
@pytest.mark.parametrize("slug", VARIANTS)
def test_every_position_of_a_game_survives(slug, duplicate):
    for _before, _event, after in simulated_games(slug)[0]:
        assert duplicate(after) in {after}


@each_way
def test_a_duplicated_position_is_still_read_only(duplicate):
    twin = duplicate(BOOK.position)
    for mapping in (*twin.banked, twin.owners, twin.climbers):
        with pytest.raises(TypeError):
            mapping[2] = 1


def test_positions_are_one_key_in_whatever_order_their_columns_were_reached():
    one, other = position(climbers={6: 1, 8: 2}), position(climbers={8: 2, 6: 1})
    assert len({one, other, copy.copy(one)}) == 1
    assert len({one, position(climbers={6: 2, 8: 1}), replace(one, seat=1)}) == 3


def test_messages_differ_by_wording_or_values():
    assert len({Message("%(n)d", n=1), Message("%(n)d", n=2), Message("%(n)s", n=1)}) == 3


@each_way
def test_luck_is_duplicated_with_its_counts(duplicate):
    assert duplicate(Luck(rolls=3, busts=1)) == Luck(rolls=3, busts=1)


@each_way
@pytest.mark.parametrize(
    "error",
    [InvalidResult([FAULT]), IllegalEvent("%(n)d%% sure", n=100), UnreadableColumns("six")],
    ids=lambda error: type(error).__name__,
)
def test_a_refusal_keeps_its_reasons(error, duplicate):
    twin = duplicate(error)
    assert (type(twin), str(twin), vars(twin)) == (type(error), str(error), vars(error))
