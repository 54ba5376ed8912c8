"""Huge and hopeless files, each put through `import_plays --dry-run`.

Usage: python -m benchmarks.bad_files [--checkout FOLDER] [--patience SECONDS] [WORD ...]

Only the files with one of the words in their name are tried. `--checkout` measures the Topout in
another folder, such as an earlier release.
"""

import argparse
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter
from uuid import UUID

from tests.exchange.workbooks import ods_cell, ods_row, raw_ods, raw_xlsx, xls
from tests.installation import MANAGE, Installation

SIZE = 90 * 2**20
EMPTY = '"format":"topout","version":1,"players":[],"seasons":[],"live_games":[]'
GAMES = '"games":[{"id":1,"bggId":41}]'
HEADINGS = "Date,Winner,Loser\n"
ITEM = '<item objectid="41"/>'


def filled(piece: str, separator: str = "") -> str:
    return separator.join([piece] * (SIZE // len((piece + separator).encode())))


def listed(entry: str) -> str:
    return f"[{filled(entry, ',')}]"


def numbered(template: str, count: int, separator: str = "") -> str:
    return separator.join(template.replace("#", str(number)) for number in range(count))


def export(key: str, value: str) -> str:
    return f'{{{EMPTY},"plays":[],"{key}":{value}}}'


def players(count: int) -> str:
    return ",".join(f'{{"uuid":"{UUID(int=n)}","name":"Player {n}"}}' for n in range(count))


def live_game() -> str:
    events = numbered('{"type":"roll","dice":[#,#,#,#]}', 5000, ",")
    return (
        f'{{"uuid":"{UUID(int=1)}","played_on":"2025-05-02","variant":"standard",'
        f'"mode":"app","status":"won","players":[],"events":[{events}]}}'
    )


def bgstats(plays: str) -> str:
    return f'{{"plays":{plays},{GAMES}}}'


def bgg(plays: str) -> str:
    return f"<plays>{plays}</plays>"


HOPELESS: dict[str, Callable[[], str | bytes]] = {
    "sheet: blank lines": lambda: filled("\n"),
    "sheet: empty rows": lambda: filled(",,,\n"),
    "sheet: bad rows": lambda: HEADINGS + filled("2025-05-02,Ada,Ada\nsoon,Ada,Ben\n"),
    "sheet: bad dates": lambda: HEADINGS + numbered("day #,Ada,Ben\n", 3_000_000),
    "sheet: prose": lambda: numbered("Line # of a story, with no dice in it\n", 2_000_000),
    "sheet: wide rows": lambda: filled(numbered("#", 15_000, ",") + "\n"),
    "json: empty plays": lambda: export("plays", listed("{}")),
    "json: empty plays, keys last": lambda: f'{{"plays":{listed("{}")},{EMPTY}}}',
    "json: empty players": lambda: export("players", listed("{}")),
    "json: wrong plays": lambda: export("plays", listed(f'{{"notes":"{"a" * 90}","players":[]}}')),
    "json: cut short": lambda: export("plays", listed(f'{{"a":[{numbered("#", 40, ",")}]}}'))[:-9],
    "json: one play of empty seats": lambda: export("plays", f'[{{"players":{listed("{}")}}}]'),
    "json: plays of empty seats": lambda: export("plays", listed(f"[{'{},' * 600_000}0]")),
    "json: one string": lambda: export("club", f'"😀{filled("a")}"'),
    "json: nesting": lambda: export("plays", filled("[")),
    "json: keys": lambda: "{" + numbered('"#":0', 7_000_000, ",") + "}",
    "json: bare list": lambda: listed("{}"),
    "bgstats: empty plays": lambda: bgstats(listed("{}")),
    "bgstats: plays of no game": lambda: bgstats(listed(f'{{"comments":"{"a" * 90}"}}')),
    "bgg: empty plays": lambda: bgg(filled("<play/>")),
    "bgg: too many plays": lambda: bgg(filled(f"<play>{ITEM}</play>")),
    "bgg: empty pages": lambda: filled("<plays/>"),
    "bgg: other tags": lambda: bgg(filled("<a/>")),
    "bgg: nesting": lambda: bgg(filled("<a>")),
    "bgg: attributes": lambda: bgg("<play " + numbered('a#="" ', 7_000_000) + "/>"),
    "bgg: cut short": lambda: bgg(filled(f'<play id="1">{ITEM}{" " * 99}</play>'))[:-20],
    "csv: no known encoding": lambda: b"\xe9\xe8\xe0," * (SIZE // 4),
    "xlsx: nesting": lambda: raw_xlsx(filled("<a>")),
    "xlsx: one string": lambda: raw_xlsx(strings=f"<si><t>{filled('a')}</t></si>"),
    "xlsx: short strings": lambda: raw_xlsx(strings=filled("<si><t>ab</t></si>")),
    "xlsx: merges": lambda: raw_xlsx(after=filled('<mergeCell ref="A1:A2"/>')),
    "xlsx: wide rows": lambda: raw_xlsx(filled('<row><c r="ALL1"><v>1</v></c></row>')),
    "ods: repeated rows": lambda: raw_ods(Log=ods_row(ods_cell(1, repeated=90), repeated=10**6)),
    "ods: repeated text": lambda: raw_ods(Log=ods_row(ods_cell("a" * 10**5, repeated=16_000))),
    "xls: far corner": lambda: xls(Log=[["a"], *[[]] * 65_000, [None] * 255 + ["z"]]),
}
HUGE: dict[str, Callable[[], str | bytes]] = {
    "long sheet: a play, then blank lines": lambda: f"{HEADINGS}2025-05-02,Ada,Ben" + filled("\n"),
    "long sheet: 1,000,000 plays": lambda: (
        "Play,Date,Player,Score,Notes\n"
        + numbered("#,2025-05-02,Ada,3,Note #\n#,2025-05-02,Ben,1,\n#,2025-05-02,Cy,0,\n", 10**6)
    ),
    "json: 100,000 players": lambda: export("players", f"[{players(100_000)}]"),
    "json: long live games": lambda: export("live_games", listed(live_game())),
    "bgstats: 1,000,000 plays without players": lambda: bgstats(
        "["
        + numbered('{"gameRefId":1,"playDate":"2025-05-02 10:00:00","bggId":#}', 10**6, ",")
        + "]"
    ),
    "bgg: 1,000,000 plays without players": lambda: bgg(
        numbered(f'<play id="#" date="2025-05-02" quantity="999999">{ITEM}</play>', 10**6)
    ),
    "bgg: one comment": lambda: bgg(f"<play>{ITEM}<comments>{filled(chr(10))}</comments></play>"),
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--checkout", type=Path, default=Path(MANAGE[1]).parent)
    parser.add_argument("--patience", type=float, default=120)
    options = parser.parse_args()
    checkout = options.checkout.resolve()
    with TemporaryDirectory() as scratch:
        command = [sys.executable, str(checkout / "manage.py")]
        installation = Installation(scratch, command=command, PYTHONPATH=str(checkout))
        installation.club_with_token()
        path = Path(scratch, "plays")
        path.touch()
        start_up = min(_dry_run(installation, path, 60)[1] for _ in range(3))
        print(f"Seconds in all; of processor, less {start_up:.1f} for start-up; peak memory")
        for name in HOPELESS | HUGE:
            if not any(word in name for word in options.words):
                continue
            # A process's peak memory starts from that of the one which started it.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(_write, name, path).result()
            seconds, busy, memory, said = _dry_run(installation, path, options.patience)
            busy = max(0, busy - start_up)
            met = memory < 500 and seconds < options.patience and (name in HUGE or busy <= 2)
            verdict = "met" if met and "Traceback" not in said else "MISSED"
            figures = f"{seconds:5.1f} {busy:5.1f} {memory:5.0f} MB"
            print(f"{name:41} {figures} {verdict:6} {said.splitlines()[-1][:80]}", flush=True)


def _write(name: str, path: Path) -> None:
    content = (HOPELESS | HUGE)[name]()
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _dry_run(
    installation: Installation, path: Path, patience: float
) -> tuple[float, float, float, str]:
    """Seconds in all and of processor, the peak of resident memory in MB, and what it said."""
    log, start = path.with_name("log"), perf_counter()
    with log.open("w") as output:
        arguments = "import_plays", path, "--club=crag", "--dry-run"
        process = installation.start(*arguments, stdout=output, stderr=output)
    (timer := Timer(patience, process.kill)).start()
    _pid, status, usage = os.wait4(process.pid, 0)
    timer.cancel()
    memory = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    said = "No answer." if os.WIFSIGNALED(status) else log.read_text().strip()
    return perf_counter() - start, usage.ru_utime + usage.ru_stime, memory, said


if __name__ == "__main__":
    main()
