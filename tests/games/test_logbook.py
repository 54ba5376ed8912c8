import json
from random import Random

import pytest

from games.events import Move, Roll, Stop
from games.logbook import Logbook, Undo, read_entry, write_entry
from games.luck import luck_by_seat
from games.position import Position
from games.simulation import SimulatedPlayer, play_out
from games.turns import IllegalEvent
from games.variants import STANDARD

EMPTY = Logbook(Position.opening(STANDARD, 2))


def test_a_game_written_down_and_read_back_is_the_same_game():
    events, positions = zip(*play_out([SimulatedPlayer()] * 2, Random(3)), strict=True)
    records = json.loads(json.dumps([write_entry(event) for event in events]))
    book = EMPTY.after_all(map(read_entry, records))
    assert [step.after for step in book.steps] == list(positions)
    assert book.after_all([Undo()] * len(events)) == EMPTY


def test_there_must_be_something_to_undo():
    with pytest.raises(IllegalEvent, match="nothing to undo"):
        EMPTY.after(Undo())


def test_luck():
    six_seven_eight = [Roll((3, 3, 3, 4)), Move((6, 7)), Roll((4, 4, 4, 4)), Move((8, 8))]
    events = [*six_seven_eight, Roll((1, 1, 1, 1)), Roll((1, 1, 1, 1)), Move((2, 2)), Stop()]
    first, second = luck_by_seat(EMPTY.after_all(events))
    assert (first.rolls, first.busts, first.longest_run, first.most_lost) == (3, 1, 2, 4)
    assert first.expected_busts == pytest.approx(1 - 1192 / 1296)
    assert (second.rolls, second.busts, second.expected_busts, second.longest_run) == (1, 0, 0, 1)
