"""PDFs to print: the board with its pieces, and a score sheet."""

from games.printing.document import PAPERS, printable_board, printable_score_sheet

__all__ = ["PAPERS", "printable_board", "printable_score_sheet"]
