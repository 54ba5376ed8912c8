from unittest import mock

import pytest

from tests.reviews.games import invented_review, play_live
from tracker.reviews.making import review_due_games


@pytest.fixture
def engine():
    """Answers with an invented review, so that a test can know the figures."""
    with mock.patch("games.engine.review.review_game", side_effect=invented_review) as stand_in:
        yield stand_in


@pytest.fixture
def game(club, engine):
    """Ben beat Ada, and the game is reviewed."""
    game = play_live(club)
    review_due_games()
    return game
