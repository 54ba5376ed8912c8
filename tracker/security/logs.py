"""Keep tokens, one-time links and access links out of the log."""

import logging
import re

_SECRET = re.compile(
    r"""
    ( topout_ (?=[\w-]{43})                          # an API token
    | (?:/|%2F) (?:setup|join|reset|pass) (?:/|%2F)  # a link, also inside another's ?next=
    ) [^\s'"&]+
    """,
    re.VERBOSE | re.IGNORECASE,
)


class RedactingFormatter(logging.Formatter):
    """Works on the finished text, so that tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1[hidden]", super().format(record))
