"""Spreadsheets as clubs keep them: CSV, TSV and xlsx, in four layouts."""

from tracker.exchange.readers.sheets.reader import read_sheet

__all__ = ["read_sheet"]
