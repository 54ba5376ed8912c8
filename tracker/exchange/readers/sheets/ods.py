"""The merged cells of an ods workbook, which calamine does not report."""

import re
from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZipFile

from tracker.exchange.readers.sheets.worksheets import Merge, MergeFilter
from tracker.exchange.readers.xml_parsing import Attributes, XmlParser
from tracker.exchange.reading import MEGABYTE

_SPANS_ROWS = re.compile(rb"""number-rows-spanned=["'](?!1["'])[0-9]+["']""")


def merges_of_ods(archive: ZipFile) -> dict[str, list[Merge]]:
    """By the worksheet's name."""
    merges: dict[str, list[Merge]] = defaultdict(list)
    wanted = MergeFilter()
    sheet, line, next_line, column = "", 0, 1, 0

    def start(tag: str, values: Attributes) -> None:
        nonlocal sheet, line, next_line, column
        if tag == "table":
            sheet, next_line = values.get("table:name", ""), 1
        elif tag == "table-row":
            line, column = next_line, 0
            next_line += int(values.get("table:number-rows-repeated", 1))
        elif tag in ("table-cell", "covered-table-cell"):
            if span := values.get("table:number-rows-spanned"):
                merge = Merge(line, line + int(span) - 1, column)
                if wanted.keeps(merge):
                    merges[sheet].append(merge)
            column += int(values.get("table:number-columns-repeated", 1))

    # Parsing takes several times as long as calamine did, and most workbooks need none.
    if _has_merges(archive):
        parser = XmlParser(start)
        for chunk in _content(archive):
            parser.feed(chunk)
    return merges


def _has_merges(archive: ZipFile) -> bool:
    text = b""
    return any(_SPANS_ROWS.search(text := text[-100:] + chunk) for chunk in _content(archive))


def _content(archive: ZipFile) -> Iterator[bytes]:
    with archive.open("content.xml") as part:
        while chunk := part.read(MEGABYTE):
            yield chunk
