import pytest

from tracker.practice import playing


@pytest.fixture
def dice(monkeypatch):
    """`dice("1111 6666")` says what is thrown next, by anyone. One throw too many fails."""
    coming = []
    monkeypatch.setattr(playing, "throw", lambda random: tuple(map(int, coming.pop(0))))
    return lambda rolls: coming.extend(rolls.split())
