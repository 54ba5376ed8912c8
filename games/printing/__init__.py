"""The board and its pieces as a PDF to print."""

from games.printing.document import PAPERS, printable_board

__all__ = ["PAPERS", "printable_board"]
