"""Spreadsheets as clubs keep them.

A file becomes tables of text. `framing` finds each one's headings, `guessing` gives every column a
role, and `trials` tries the doubtful ones against the rules. The result is a `SheetPlan`, which a
person can overrule. `arranging` derives from it who sits where, and `plays` reads the rows by that.
"""

from tracker.exchange.readers.sheets.reader import read_sheet

__all__ = ["read_sheet"]
