"""Several servers and many writers on one database."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import pytest

from tests.operations.trials import post_play, wait_for, whole_plays
from tests.releases.sample import API, TOKEN

WRITERS = 16
PLAYS_EACH = 4


@pytest.mark.thorough
def test_servers_that_start_together_migrate_once(either_installation):
    topout = either_installation
    with topout.serve(wait=False) as one, topout.serve() as other:
        one.wait_until_ready()
    applied = topout.query("SELECT app, name FROM django_migrations")
    assert ("plays", "0001_initial") in applied
    assert len(applied) == len(set(applied))
    assert "Traceback" not in one.log.read_text() + other.log.read_text()
    assert not (topout.data / "backups").exists()


@pytest.mark.usually_on("postgresql")
def test_two_servers_and_sixteen_writers(on_either):
    with on_either.serve(wait=False) as one, on_either.serve() as other:
        one.wait_until_ready()
        labels = agree_after_each_write(one, other)
        labels += write_during_a_backup(on_either, one, other)
    assert whole_plays(on_either) == sorted(labels)
    on_either.run("rebuild_rankings", "--check")

    on_either.run("restore", "busy.topout", "--force")
    on_either.run("rebuild_rankings", "--check")
    in_backup = len(whole_plays(on_either))
    assert WRITERS <= in_backup < len(labels)
    print(f"{len(labels)} plays acknowledged and stored; {in_backup} in the backup")


def agree_after_each_write(*servers):
    labels, previous = ["first", "second", "third", "fourth"], None
    paths = ["leaderboard/", "leaderboard/?player_count=3", "head-to-head/", "plays/"]
    for turn, label in enumerate(labels):
        assert post_play(servers[turn % 2], label).status == 201
        one, other = ([s.get(f"{API}/{path}", TOKEN).json() for path in paths] for s in servers)
        assert one == other != previous
        previous = one
    return labels


def write_during_a_backup(topout, *servers):
    """Each play is sent to both servers, as by a client that never saw the first reply."""
    acknowledged, backed_up = [], Event()

    def write(writer):
        for number in count(1):
            is_last = backed_up.is_set() and number >= PLAYS_EACH
            label = f"{writer}-{number}"
            first, again = (post_play(servers[(writer + n) % 2], label) for n in range(2))
            assert first.status == 201, first.body
            assert again.json()["id"] == first.json()["id"]
            acknowledged.append(label)
            if is_last:
                return

    with ThreadPoolExecutor(WRITERS) as pool:
        done = pool.map(write, range(WRITERS))
        try:
            wait_for(lambda: len(acknowledged) >= WRITERS)
            topout.run("backup", "busy.topout")
        finally:
            backed_up.set()
        list(done)
    return acknowledged
