"""How soon a play reaches a healthy receiver, alone and among receivers that never answer.

Usage: python -m benchmarks.webhooks [--silent N] [--plays N]
"""

from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.histories import write_sheet
from tests.feeds.webhooks.receivers import Discord, Receiver
from tests.installation import Installation, Server
from tests.postgres import Postgres
from tests.processes import wait_for

CLUBS = "/api/v1/clubs/"
PLAY = {"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}]}
SAMPLES = 20


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--silent", type=int, default=200, help="a multiple of 10")
    parser.add_argument("--plays", type=int, default=0, help="to import at the end")
    options = parser.parse_args()
    print("| Database | Silent webhooks | The request itself | To `json` | To `discord` |")
    print("|---" * 5 + "|")
    with TemporaryDirectory() as scratch, Postgres() as postgres:
        for name, url in [("SQLite", ""), ("PostgreSQL", postgres.new_database())]:
            topout = Installation(Path(scratch, name), url, TOPOUT_API_RATE="off")
            _measure(name, topout, options.silent, 0 if url else options.plays)


def _measure(database: str, topout: Installation, silent: int, plays: int) -> None:
    with closing(Receiver()) as site, closing(Discord()) as chat, closing(Receiver()) as mute:
        mute.answers = [mute.silence] * 100_000
        hosts = ",".join(f"127.0.0.1:{one.port}" for one in (site, chat, mute))
        topout.environment["TOPOUT_WEBHOOK_HOSTS"] = hosts
        token = topout.club_with_token("crag")
        with topout.serve() as server:
            _post(server, token, "crag/plays/", PLAY)
            for receiver in (site, chat):
                _post(server, token, "crag/webhooks/", {"url": receiver.url, "kind": receiver.kind})
            _post(server, token, "crag/plays/", PLAY)
            wait_for(lambda: site.accepted and chat.accepted)  # so the worker is up
            print(f"| {database} | 0 | {_delays(server, token, [site, chat])} |", flush=True)
            others = [f"other-{number}" for number in range(silent // 10)]
            for slug in others:
                _post(server, token, "", {"slug": slug, "name": slug})
                for _webhook in range(10):
                    _post(server, token, f"{slug}/webhooks/", {"url": mute.url})
            for slug in others:
                _post(server, token, f"{slug}/plays/", PLAY)
            print(f"| {database} | {silent} | {_delays(server, token, [site, chat])} |", flush=True)
            if plays:
                _import(topout, plays, site, chat)


def _post(server: Server, token: str, path: str, body: dict) -> None:
    reply = server.request("POST", CLUBS + path, body, token)
    assert reply.status == 201, reply.body


def _delays(server: Server, token: str, receivers: list[Receiver]) -> str:
    """From the start of the request: its median and its worst, then each receiver's."""
    random, rows = Random(1), []
    for _sample in range(SAMPLES):
        sleep(1.1 + random.random() / 5)
        before, began = [len(one.accepted) for one in receivers], perf_counter()
        _post(server, token, "crag/plays/", PLAY)
        row = [perf_counter() - began] + [0.0] * len(receivers)
        while not all(row):
            for at, (receiver, count) in enumerate(zip(receivers, before, strict=True), start=1):
                if not row[at] and len(receiver.accepted) > count:
                    row[at] = perf_counter() - began
            sleep(0.002)
        rows.append(row)
    columns = zip(*rows, strict=True)
    return " | ".join(f"{median(times):.2f} s, at worst {max(times):.2f}" for times in columns)


def _import(topout: Installation, plays: int, site: Receiver, chat: Receiver) -> None:
    site.calls.clear()
    chat.calls.clear()
    write_sheet(sheet := topout.folder / "plays.csv", plays)
    topout.run("import_plays", sheet, "--club", "crag")
    wait_for(lambda: site.calls)
    sleep(10)
    print(f"Importing {plays:,} plays: {len(site.calls)} to json, {len(chat.calls)} to discord.")


if __name__ == "__main__":
    main()
