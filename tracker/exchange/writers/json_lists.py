from collections.abc import Iterable, Iterator


def json_list(records: Iterable[str]) -> Iterator[str]:
    """A JSON list in pieces, with each encoded record on a line of its own."""
    yield "["
    for number, record in enumerate(records):
        yield f"{',' if number else ''}\n{record}"
    yield "\n]"
