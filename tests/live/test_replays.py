"""A play's page, for a game that was scored live."""

import re

import pytest

from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from tests.factories import draft, log, player
from tracker.live.replays import replay_of
from tracker.live.scoring import enter, finish_by_hand, start_game
from tracker.plays.drafts import SeatDraft
from tracker.plays.players import merge_players
from tracker.plays.recording import correct_play

SEVENS = [Roll((3, 4, 3, 4)), Move((7, 7))]
BUST = [Roll((1, 1, 1, 1)), Move((2, 2)), Roll((6, 6, 6, 6)), Move((12, 12)), *SEVENS]
BUST += [Roll((2, 2, 2, 2))]


def score(club, names, events, mode="claims"):
    seats = [name if isinstance(name, SeatDraft) else SeatDraft(name) for name in names]
    game = start_game(club, seats, "standard", mode, None)
    for event in events:
        game = enter(game, event, game.version, None)
    return game


def guest(name, **detail):
    return SeatDraft(name, guest=True, **detail)


def correct(play, *seats, **detail):
    play.refresh_from_db()
    correct_play(play, draft(*seats, **detail), None, play.version)


def worn(web, play, part="result"):
    """Names with the numbers of their colours, in the order of one list on the play's page."""
    page = web.get(play.get_absolute_url()).text
    listed = re.search(rf'class="[^"]*\b{part}\b.*?</(ol|table)>', page, re.S)[0]
    rows = re.findall(r'<(?:li|tr)\s+class="p(\d)[^>]*>(.*?)</(?:li|tr)>', listed, re.S)
    texts = [(row.replace("</span><span>", ""), int(number)) for number, row in rows]
    return [(re.search(r">\s*([A-Z][a-z]+( \d)?)", text)[1], number) for text, number in texts]


@pytest.fixture
def play(club):
    """Cy, who sat third, beat Ben and then Ada."""
    return score(club, ["Ada", "Ben", "Cy"], [Claim(1, (2,)), Claim(2, (6, 7, 8))]).play


class TestColours:
    def test_the_result_wears_those_of_the_table(self, web, play):
        assert worn(web, play) == [("Cy", 2), ("Ben", 1), ("Ada", 0)]
        assert worn(web, play, "contenders") == [("Ada", 0), ("Ben", 1), ("Cy", 2)]
        assert not replay_of(play, "").was_corrected

    def test_they_outlast_a_correction_that_swaps_results_and_turns(self, web, play):
        ben = SeatDraft("Ben", columns=[6, 7, 8], turn_order=1)
        correct(play, ben, SeatDraft("Cy", columns=[2], turn_order=2), Ada=[])
        assert worn(web, play) == [("Ben", 1), ("Cy", 2), ("Ada", 0)]
        assert replay_of(play, "").was_corrected

    def test_they_outlast_a_merge(self, club, web, play):
        log(club, "Cyril", "Ada")
        merge_players(player(club, "Cy"), player(club, "Cyril"), None)
        assert worn(web, play)[0] == worn(web, play, "contenders")[2] == ("Cyril", 2)
        assert not replay_of(play, "").was_corrected

    @pytest.mark.parametrize("clue", [{"columns": [2]}, {"columns_claimed": 1, "turn_order": 2}])
    def test_a_corrected_name_keeps_its_seat(self, web, play, clue):
        correct(play, SeatDraft("Di", **clue), Cy=3, Ada=0)
        assert worn(web, play) == [("Cy", 2), ("Di", 1), ("Ada", 0)]

    def test_newcomers_take_an_unused_colour_before_a_vacated_one(self, web, play):
        correct(play, "Di", "Eve", "Cy", "Ada")
        assert worn(web, play) == [("Di", 3), ("Eve", 1), ("Cy", 2), ("Ada", 0)]

    @pytest.fixture
    def two_sams(self, club):
        """As an older game has them, with one stored name. The second won."""
        game = score(club, [guest("Sam"), guest("Sam"), "Ada"], [Claim(1, (6, 7, 8))])
        club.players.filter(is_guest=True).update(name="Sam", name_key="sam")
        return game.play

    def test_two_guests_of_one_name_keep_their_own(self, web, two_sams):
        assert worn(web, two_sams) == [("Sam 2", 1), ("Sam 1", 0), ("Ada", 2)]
        assert worn(web, two_sams, "contenders") == [("Sam 1", 0), ("Sam 2", 1), ("Ada", 2)]

    @pytest.mark.parametrize("clue", [{"columns": [6, 7, 8]}, {"winner": True, "turn_order": 2}])
    def test_so_they_do_when_a_correction_makes_both_anew(self, web, two_sams, clue):
        correct(two_sams, guest("Sam", **clue), guest("Sam"), SeatDraft("Ada"))
        assert worn(web, two_sams) == [("Sam 2", 1), ("Sam 1", 0), ("Ada", 2)]

    def test_a_game_with_no_steps_still_colours_the_result_and_its_board(self, club, web):
        play = finish_by_hand(score(club, ["Ada", "Ben"], []), draft(Ben=[6, 7, 8], Ada=[]), None)
        page = web.get(play.get_absolute_url()).text
        assert worn(web, play) == [("Ben", 1), ("Ada", 0)]
        assert re.findall(r"claimed p(\d)", page) == ["1"] * 3
        assert "Step through" not in page

    def test_the_table_of_luck_wears_them_too(self, club, web):
        play = finish_by_hand(score(club, ["Ada", "Ben"], BUST, "table"), draft("Ben", "Ada"), None)
        assert worn(web, play, "luck") == [("Ada", 0), ("Ben", 1)]

    def test_a_play_from_the_form_is_coloured_by_place(self, club, web):
        play = log(club, Ada=[2], Ben=[6, 7, 8])
        assert worn(web, play) == [("Ben", 0), ("Ada", 1)]
        assert re.findall(r"claimed p(\d)", web.get(play.get_absolute_url()).text) == [*"1000"]


class TestSteps:
    @pytest.fixture
    def play(self, club):
        """Turns end at steps 3 and 10, and the third is left unfinished at 12."""
        game = score(club, ["Ada", "Ben"], [*SEVENS, Stop(), *BUST, *SEVENS], "table")
        return finish_by_hand(game, draft("Ada", "Ben"), None)

    @pytest.mark.parametrize(
        ("step", "turn", "targets"),
        [
            (0, 1, [0, 0, 0, 1, 3, 12]),
            (3, 1, [0, 0, 2, 4, 10, 12]),
            (4, 2, [0, 3, 3, 5, 10, 12]),
            (10, 2, [0, 3, 9, 11, 12, 12]),
            (12, 3, [0, 10, 11, 12, 12, 12]),
        ],
    )
    def test_where_the_buttons_lead(self, web, play, step, turn, targets):
        page = web.get(play.get_absolute_url(), {"step": step}).text
        values = dict(re.findall(r'data-go="(\w+)"[^>]*value="(\d+)"', page))
        buttons = ["start", "previous_turn", "back", "next", "next_turn", "end"]
        assert [int(values[button]) for button in buttons] == targets
        assert f"Turn {turn} of 3" in page

    @pytest.mark.parametrize("step", ["", "13", "-1", "x", "²", "9" * 5000])
    def test_a_step_that_is_none_shows_the_end(self, play, step):
        assert replay_of(play, step).step == 12

    def test_the_switch_to_claims_ends_no_turn(self, club):
        events = [*BUST, ClaimsOnly(), Claim(1, (2,)), Claim(0, (6, 7, 8))]
        assert replay_of(score(club, ["Ada", "Ben"], events, "table").play, "").turn_ends == [
            7,
            9,
            10,
        ]

    def test_claims_alone_have_no_turns_to_skip(self, club, web):
        play = score(club, ["Ada", "Ben"], [Claim(1, (2,)), Claim(0, (6, 7, 8))]).play
        page = web.get(play.get_absolute_url()).text
        assert re.findall(r'data-go="(\w+)"', page) == ["start", "end", "back", "next"]


class TestLuck:
    def table(self, web, play):
        page = web.get(play.get_absolute_url()).text
        markup = re.search(r'class="card flush luck".*?</table>', page, re.S)[0]
        return " ".join(re.sub(r"<[^>]*>", " ", markup).split())

    @pytest.mark.parametrize("rest", [[], [ClaimsOnly(), Claim(0, (6, 7, 8))]])
    def test_a_game_followed_in_part_has_no_verdict(self, club, web, rest):
        game = score(club, ["Ada", "Ben"], [*BUST, *rest], "table")
        table = self.table(web, game.play or finish_by_hand(game, draft("Ada", "Ben"), None))
        assert "Only part of this game" in table
        assert "Ada 1 " in table

    def test_nor_has_someone_who_never_rolled(self, club, web):
        events = []
        for face, rolls in [(1, 2), (6, 2), (2, 4)]:
            for number in range(1, rolls + 1):
                events += [Roll((face,) * 4), Move((2 * face,) * (1 if number == rolls else 2))]
        table = self.table(web, score(club, ["Ada", "Ben"], [*events, Stop()], "table").play)
        assert "Ada lucky" in table
        assert "Ben no rolls" in table
