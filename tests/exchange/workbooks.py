"""Small workbooks in each format, from the same rows. A merge is (first line, last, column)."""

from datetime import date, datetime, time, timedelta
from io import BytesIO
from struct import pack
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlwt
from openpyxl import Workbook

ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_XLS_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd h:mm",
    time: "h:mm",
    timedelta: "[h]:mm:ss",
}


def zipped(parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(merges=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for first, last, column in merges:
            sheet.merge_cells(None, first, column + 1, last, column + 1)
    book.save(file := BytesIO())
    return file.getvalue()


def raw_xlsx(rows="", strings="", after=""):
    links = "".join(
        f'<Relationship Id="{kind}" Type="x/{kind}" Target="{path}"/>'
        for kind, path in [("worksheet", "log.xml"), ("sharedStrings", "sharedStrings.xml")]
    )
    sheets = '<sheets><sheet name="Log" r:id="worksheet"/></sheets>'
    return zipped(
        {
            "xl/workbook.xml": f'<workbook xmlns:r="r">{sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
            "xl/log.xml": f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>",
        }
    )


def xls(merges=(), **sheets):
    book = xlwt.Workbook()
    styles = {kind: xlwt.easyxf(num_format_str=code) for kind, code in _XLS_FORMATS.items()}
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                style = styles.get(type(value), xlwt.Style.default_style)
                if isinstance(value, timedelta):
                    value /= timedelta(1)
                if value is not None:
                    sheet.write(line, column, value, style)
        for first, last, column in merges:
            sheet.merged_ranges.append((first - 1, last - 1, column, column))
    book.save(file := BytesIO())
    return file.getvalue()


def xlsb(rows):
    """Of texts and numbers only. A record is its type, its length and its content."""

    def record(kind, content=b""):
        head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*head, len(content)]) + content

    def text(value):
        return pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(column, value):
        kind, content = (6, text(value)) if isinstance(value, str) else (5, pack("<d", value))
        return record(kind, pack("<II", column, 0) + content)

    def link(kind, path):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        return (
            f'<Relationships><Relationship Id="r" Type="{kind}" Target="{path}"/></Relationships>'
        )

    cells = b"".join(
        record(0, pack("<I", line) + bytes(13)) + b"".join(map(cell, range(len(row)), row))
        for line, row in enumerate(rows)
    )
    sheets = record(156, pack("<II", 0, 1) + text("r") + text("Log"))
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": sheets + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": link("worksheet", "worksheets/log.bin"),
            "xl/worksheets/log.bin": record(148, bytes(16))
            + record(145)
            + cells
            + record(146)
            + record(130),
        }
    )


def ods(merges=(), **sheets):
    spans = {(first, column): last - first + 1 for first, last, column in merges}

    def row(line, values):
        return ods_row(*(ods_cell(v, spans.get((line, at), 1)) for at, v in enumerate(values)))

    return raw_ods(
        **{
            name: "".join(row(line, values) for line, values in enumerate(rows, 1))
            for name, rows in sheets.items()
        }
    )


def ods_row(*cells, repeated=1):
    content = "".join(cells) or ods_cell(None)
    return f'<table:table-row table:number-rows-repeated="{repeated}">{content}</table:table-row>'


def ods_cell(value, span=1, repeated=1):
    kind, stored, text = "", "", ""
    match value:
        case str():
            kind, text = "string", f"<text:p>{escape(value)}</text:p>"
        case bool():
            kind, stored = "boolean", f'office:boolean-value="{str(value).lower()}"'
        case int() | float():
            kind, stored = "float", f'office:value="{value}"'
        case date():
            kind, stored = "date", f'office:date-value="{value.isoformat()}"'
        case time():
            kind, stored = "time", f'office:time-value="{value:PT%HH%MM%SS}"'
        case timedelta():
            hours, minutes = divmod(value // timedelta(minutes=1), 60)
            kind, stored = "time", f'office:time-value="PT{hours:02}H{minutes:02}M00S"'
    values = f' office:value-type="{kind}" {stored}' * bool(kind)
    values += f' table:number-rows-spanned="{span}"' * (span > 1)
    values += f' table:number-columns-repeated="{repeated}"' * (repeated > 1)
    return f"<table:table-cell{values}>{text}</table:table-cell>"


def raw_ods(**sheets):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    tables = "".join(
        f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items()
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )
