"""A live game with a short log and with a long one, alone and with followers.

Usage: python -m benchmarks.live [--checkout FOLDER] [--only DATABASE]

`--checkout` also measures the Topout in another folder, such as an earlier release.
"""

import http.client
import re
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter, sleep
from urllib.parse import urlencode

from benchmarks.scale.clubs import DATABASES, HERE, installed, owners_headers

LENGTHS = [30, 4900]
FOLLOWERS = 50
PAUSE = 1.0
"""Seconds between a follower's requests, as on the page, and between taps."""
PATIENCE = 10
"""After a tap of so many seconds, no more are tried with followers."""

# Players who never stop, so that every event stands. The log ends as a turn begins.
_STORE_GAMES = f"""
from random import Random
from games.dice import throw
from games.events import Move, Roll
from games.turns import apply
from tracker.clubs.models import Club, Player
from tracker.live.models import LiveGame
from tracker.live.scoring import store_game
from tracker.plays.writing import writing
for length in {LENGTHS}:
    club = Club.objects.get(slug=f"club-{{length}}")
    game = LiveGame(club=club, variant_id="standard", mode="table", played_on=club.today())
    position, events, random = game.empty_logbook(2).position, [], Random(1)
    while len(events) < length or not position.just_busted:
        events.append(Move(position.moves[0]) if position.moves else Roll(throw(random)))
        position = apply(position, events[-1])
    players = [Player(club=club, name=name, name_key=name.lower()) for name in ("Ada", "Ben")]
    with writing(club, None) as writer:
        store_game(writer, game, players, events)
    print(game.pk, game.version)
"""


class Table:
    def __init__(self, port: int, owner: dict[str, str], length: int, stored: str) -> None:
        self.port, self.owner, self.length, self.taps = port, owner, length, 0
        game, self.version = map(int, stored.split())
        self.home = f"/c/club-{length}/"
        self.page = f"{self.home}live/{game}/"

    def ask(self, path: str, form: str | None = None, **headers: str) -> str:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("POST" if form else "GET", path, form, headers)
            reply = connection.getresponse()
            assert reply.status < 400, (path, reply.status)
            return reply.read().decode()

    def tap(self) -> None:
        """A roll or its undo, and the scene that shows it."""
        entry = {"type": "undo"} if self.taps % 2 else {"type": "roll", "dice": "1234"}
        headers = self.owner | {"Content-Type": "application/x-www-form-urlencoded"}
        self.ask(f"{self.page}tap/", urlencode(entry | {"version": self.version}), **headers)
        self.taps, self.version = self.taps + 1, self.version + 1
        assert f'data-stamp="{self.version}.' in self.ask(f"{self.page}scene/", **self.owner)

    def refresh(self, stamp: str = "") -> str:
        """As a follower's page does. Gives the stamp of what it now shows."""
        scene = self.ask(f"{self.page}scene/", **{"If-None-Match": f'"{stamp}"'})
        return found[1] if (found := re.search('data-stamp="([^"]+)"', scene)) else stamp

    def visit(self) -> None:
        self.ask(self.home)


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--only", choices=DATABASES)
    options = parser.parse_args()
    earlier = options.checkout
    checkouts = [HERE, *([earlier.resolve()] if earlier else [])]
    for database in [options.only] if options.only else DATABASES:
        figures = [_measure(database, checkout) for checkout in checkouts]
        columns = " | ".join(f"{length:,} events" for length in LENGTHS)
        print(f"\n| {database}, ms: now / earlier | {columns} |\n| --- | --- | --- |")
        for name in dict.fromkeys(name for name, _length in figures[0]):
            cells = (" / ".join(f"{one[name, n]:,.0f}" for one in figures) for n in LENGTHS)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _measure(database: str, checkout: Path) -> dict[tuple[str, int], float]:
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may run as another user
        with installed(Path(folder), database, checkout) as installation:
            for length in LENGTHS:
                installation.run("create_club", f"club-{length}", "--owner", "olive", "--public")
            games = installation.run("shell", "--verbosity", "0", "--command", _STORE_GAMES)
            owner = owners_headers(installation)
            with installation.serve() as server:
                stored = zip(LENGTHS, games.splitlines(), strict=True)
                return _medians([Table(server.port, owner, *game) for game in stored])


def _medians(tables: list[Table]) -> dict[tuple[str, int], float]:
    """What is to be compared takes turns, since a shared machine's speed drifts."""
    times: dict[tuple[str, int], list[float]] = defaultdict(list)

    def time(name: str, table: Table, work: Callable[[], object]) -> float:
        start = perf_counter()
        work()
        times[name, table.length].append(seconds := perf_counter() - start)
        return seconds

    for _round in range(9):
        for table in tables:
            time("A tap", table, table.tap)
            time("The first follower's refresh", table, table.refresh)
            time("The club's page", table, table.visit)
    for table in tables:
        for _round in range(3):
            for followers in (0, FOLLOWERS):
                with _following(table, followers):
                    for _tap in range(4):
                        sleep(PAUSE)
                        name = f"A tap each second, with {followers} followers"
                        if is_hopeless := time(name, table, table.tap) > PATIENCE:
                            break
            if is_hopeless:
                break
    return {key: 1000 * median(seconds) for key, seconds in times.items()}


@contextmanager
def _following(table: Table, followers: int) -> Iterator[None]:
    enough, first = Event(), table.refresh()

    def follow(number: int) -> None:
        stamp, pause = first, PAUSE * number / followers
        while not enough.wait(pause):
            stamp, pause = table.refresh(stamp), PAUSE

    threads = [Thread(target=follow, args=[number]) for number in range(followers)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        enough.set()
        for thread in threads:
            thread.join()


if __name__ == "__main__":
    main()
