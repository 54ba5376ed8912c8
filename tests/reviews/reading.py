import re
from html import unescape


def words(page):
    """A page's text, on one line."""
    return " ".join(unescape(re.sub(r"<[^>]+>", "", page)).split())
