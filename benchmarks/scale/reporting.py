"""The figures as Markdown tables, and each target as met or missed."""

from collections.abc import Iterable, Iterator

from benchmarks.ratings import plays_a_second, print_table
from benchmarks.scale.clubs import CLUBS, DATABASES
from benchmarks.scale.measuring import EVERYDAY, LOGGING, PLAYS_AFTER, STATISTICS

SAME = 1.25
"""Times within this factor count as equal where a target says "as little as" or "only with"."""

Club = dict[str, float]
Figures = dict[tuple[str, str], Club]
Verdict = tuple[str, str, bool]


def report(figures: Figures) -> None:
    for database in DATABASES:
        clubs = {club: figures[database, club] for club in CLUBS}
        print_table([f"{database}, ms", *CLUBS], _rows(clubs.values()))
    verdicts = [_verdicts({club: figures[db, club] for club in CLUBS}) for db in DATABASES]
    print_table(
        ["Target", *DATABASES],
        (
            [row[0][0], *(f"{found}: {'met' if met else '**missed**'}" for _, found, met in row)]
            for row in zip(*verdicts, strict=True)
        ),
    )
    ours, theirs = plays_a_second()
    verdict = "met" if ours >= 2 * theirs else "missed"
    print(f"Rating a history at twice OpenSkill's speed: {ours / theirs:.1f}×, {verdict}")


def _rows(clubs: Iterable[Club]) -> Iterator[list[str]]:
    def row(label: str, *keys: str) -> list[str]:
        return [label, *(" / ".join(_number(club.get(key)) for key in keys) for club in clubs)]

    for name in [*EVERYDAY, LOGGING]:
        yield row(name, name)
    yield row("Leaderboard API: repeat / floor / baseline", "repeat", "floor", "baseline")
    for name in STATISTICS:
        yield row(
            f"{name}: first / repeat / baseline", name, f"{name}: repeat", f"{name}: baseline"
        )
    for after in PLAYS_AFTER:
        yield row(f"Correcting a play with {after:,} after it", f"correction {after}")
    yield row("Slowest read during the last of those", "slowest read")
    yield row(
        "Export, seconds: CSV / JSON / BG Stats", "export csv", "export json", "export bgstats"
    )
    yield row("Worker's peak memory, MB", "memory")


def _verdicts(clubs: dict[str, Club]) -> Iterator[Verdict]:
    small, middle, large = clubs["1k"], clubs["100k"], clubs["1M"]
    growth = max(large[name] / small[name] for name in [*EVERYDAY, LOGGING])
    yield "Everyday work at 1M, at most 2× that at 1k", f"{growth:.2f}× at worst", growth <= 2
    lead, gap = middle["baseline"] / middle["repeat"], middle["repeat"] / middle["floor"]
    yield "API leaderboard at 100k, 50× the baseline's rate", f"{lead:.0f}×", lead >= 50
    yield "… and within 4× of the floor", f"{gap:.1f}×", gap <= 4
    cases = [(club, name) for club in clubs.values() for name in STATISTICS]
    firsts = [club[name] / club[f"{name}: baseline"] for club, name in cases]
    slower = sum(ratio > 1 for ratio in firsts)
    found = f"slower in {slower} of {len(cases)}, {max(firsts):.2f}× at worst"
    yield "Statistics never slower than the baseline", found, not slower
    repeats = max(club[f"{name}: repeat"] / club["repeat"] for club, name in cases)
    yield "… and repeated, as quick as the default", f"{repeats:.2f}× at worst", repeats <= SAME
    keys = [f"correction {after}" for after in PLAYS_AFTER]
    growth = max(large[key] / middle[key] for key in keys)
    yield "A correction takes as long at 1M as at 100k", f"{growth:.2f}× at worst", growth <= SAME
    share = max(club["slowest read"] / club[keys[-1]] for club in (middle, large))
    yield "… and no read waits for it", f"slowest, {share:.0%} of its time", share < 0.5
    memory = max(club["memory"] for club in clubs.values())
    yield "Under 150 MB a worker", f"{memory:.0f} MB", memory < 150
    size = max(club["first visit"] for club in clubs.values())
    hosts = sum(club["other hosts"] for club in clubs.values())
    found = f"{size:.0f} kB, {hosts} from other hosts"
    yield "First visit under 150 kB, all its own", found, size < 150 and not hosts


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}" if value < 10 else f"{value:,.0f}"
