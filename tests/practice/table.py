"""Practice games in a known state."""

from unittest import mock

from games.engine.findings import RollAgain
from games.events import Move, Stop
from tracker.practice import playing
from tracker.web.outbox import account_tag

ROLL, STOP = RollAgain(), Stop()
WINNING_DICE = [*[(1, 1, 1, 1)] * 2, *[(6, 6, 6, 6)] * 2, *[(1, 2, 1, 2)] * 3]
WINNING_TURN = [*[ROLL] * 5, Move((3, 3)), ROLL, ROLL, STOP]
TERMS = {"level": "easy", "opponents": 1, "variant": "standard", "has_coach": False}


def start(account, **terms):
    return playing.start_game(account, **TERMS | terms)


def play(game, *choices):
    for choice in choices:
        playing.take_step(game, choice)
    return game


def won_game(account, **terms):
    """Won in the first turn, with its review still to be made."""
    with mock.patch.object(playing, "throw", side_effect=WINNING_DICE):
        return play(start(account, **terms), *WINNING_TURN)


def reread(game):
    return type(game).objects.get(pk=game.pk)


def tap(client, game, type, key=None, **fields):
    """As a form posts it or, given a key, as the outbox does."""
    headers = {"Topout-Account": account_tag(game.account), "Idempotency-Key": key} if key else {}
    fields = {"type": type, "version": reread(game).version, **fields}
    return client.post(f"{game.get_absolute_url()}tap/", fields, headers=headers)
