"""What the parts above have to say about a play that was just saved."""

from django.dispatch import Signal

from tracker.plays.models import Play

announcing = Signal()
"""Sent with the `play`, once it is committed. A receiver returns sentences, and must be quick."""


def news_of(play: Play) -> list[str]:
    return [line for _receiver, lines in announcing.send(Play, play=play) for line in lines or ()]
