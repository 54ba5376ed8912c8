"""Usage: python -m benchmarks.scale [--keep FOLDER] [--only NAME ...]"""

import json
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scale.clubs import CLUBS, DATABASES, fill, installed
from benchmarks.scale.measuring import measure
from benchmarks.scale.reporting import report


def main() -> None:
    parser = ArgumentParser(description="Takes most of an hour, and 10 GB of disk.")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the clubs for another run")
    parser.add_argument("--only", nargs="+", help="such as sqlite-1k; prints raw figures")
    parser.add_argument("--build", action="store_true", help="only build the clubs")
    options = parser.parse_args()
    figures = {}
    with ExitStack() as stack:
        folder = (options.keep or Path(stack.enter_context(TemporaryDirectory()))).absolute()
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)  # PostgreSQL may run as another user
        for database in DATABASES:
            for club in CLUBS:
                name = f"{database.lower()}-{club}"
                if not options.only or name in options.only:
                    print(name, file=sys.stderr)
                    found = _run(folder / name, database, club, not options.build)
                    figures[database, club] = found
    if options.only or options.build:
        print(json.dumps({"-".join(key): found for key, found in figures.items()}, indent=1))
    else:
        report(figures)


def _run(folder: Path, database: str, club: str, timed: bool) -> dict[str, float]:
    with ExitStack() as stack:
        installation = stack.enter_context(installed(folder, database))
        fill(installation, club)
        figures: dict[str, float] = {}
        if timed:
            token = installation.run("token", "olive").strip()
            server = stack.enter_context(installation.serve())
            figures |= measure(server, token, installation.data, CLUBS[club][0])
            (folder / "figures.json").write_text(json.dumps(figures))  # in case a later one fails
        return figures


if __name__ == "__main__":
    main()
