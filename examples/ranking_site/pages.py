"""Turn a club's results into a folder of pages."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .reading import Api, Json, Results, read_results

HERE = Path(__file__).parent
MEASURES = {
    "rating": ("Rating", "{:.0f}"),
    "wins": ("Wins", "{}"),
    "win_rate": ("Win rate", "{:.0%}"),
    "wins_above_expected": ("Wins above expectation", "{:+z.1f}"),
}


def build(api: Api, folder: Path) -> bool:
    """Write the site. Returns False if Topout was still rating, so that it is worth repeating."""
    results = read_results(api)
    files = dict(_files(results))
    (folder / "players").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        draft = (folder / name).with_suffix(".draft")
        draft.write_text(text, "utf-8")
        draft.replace(folder / name)  # so that nobody is served half a page
    for page in folder.glob("players/[0-9]*.html"):
        if f"players/{page.name}" not in files:  # merged or retired since
            page.unlink()
    logging.info("Wrote %d files to %s", len(files), folder)
    return not results.leaderboard["updating"]


def _files(results: Results) -> Iterator[tuple[str, str]]:
    rows = results.leaderboard["results"]
    curves, plays = defaultdict[int, list[Json]](list), defaultdict[int, list[Json]](list)
    for rating in results.ratings:
        curves[rating["player"]].append(rating)
    for play in results.plays:
        for seat in play["players"]:
            plays[seat["player"]].append(play | {"own": seat})
    templates = _templates(results)
    yield "style.css", (HERE / "style.css").read_text("utf-8")
    for row in rows:
        own = {"row": row, "curve": curves[row["player"]], "plays": plays[row["player"]]}
        page = templates.get_template("player.html").render(root="../", **own)
        yield f"players/{row['player']}.html", page
    yield "index.html", templates.get_template("index.html").render(root="", curves=curves)


def _templates(results: Results) -> Environment:
    loader, board = FileSystemLoader(HERE / "templates"), results.leaderboard
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    measure, pattern = MEASURES[board["ranked_by"]]
    templates.globals.update(vars(results), measure=measure, rows=board["results"])
    templates.globals["listed"] = {row["player"] for row in board["results"]}
    templates.filters.update(
        day=_day,
        line=_line,
        ratings=_ratings,
        signed=lambda number: f"{number:+z.0f}".replace("-", "−"),
        merit=lambda row: pattern.format(row[board["ranked_by"]]).replace("-", "−"),
    )
    return templates


def _day(text: str) -> str:
    day = date.fromisoformat(text)
    return f"{day.day} {day:%b %Y}".replace(" ", "\N{NO-BREAK SPACE}")


def _ratings(curve: Sequence[Json]) -> list[float]:
    """From before the first of these plays to after the last."""
    return [curve[0]["rating"] - curve[0]["rating_change"], *(one["rating"] for one in curve)]


def _line(values: Sequence[float]) -> str:
    """The points of an SVG line that fills a square of 100."""
    high, span = max(values), max(values) - min(values) or 1
    return " ".join(
        f"{100 * index / (len(values) - 1):.1f},{100 * (high - value) / span:.1f}"
        for index, value in enumerate(values)
    )
