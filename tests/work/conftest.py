import pytest

from tracker.work import duties


@pytest.fixture
def register(monkeypatch):
    """Registers a duty, in place of Topout's own."""
    monkeypatch.setattr(duties, "_duties", {})

    def register_one(name, run=lambda: None, since=lambda: None):
        duties.register(name, run, since, name.title())

    return register_one
