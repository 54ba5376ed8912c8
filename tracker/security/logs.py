"""Keep tokens, one-time links, access links and webhooks' secrets out of the log."""

import logging
import re

_SECRET = re.compile(
    r"""
    ( topout_ (?=[\w-]{43})                          # an API token
    | (?:/|%2F) (?:setup|join|reset|pass) (?:/|%2F)  # a link, also inside another's ?next=
    | whsec_                                         # a webhook's secret
    | /api/webhooks/ | hooks\.slack\.com/            # a chat's address
    ) [^\s'"&]+
    """,
    re.VERBOSE | re.IGNORECASE,
)


class RedactingFormatter(logging.Formatter):
    """Works on the finished text, so that tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1[hidden]", super().format(record))
