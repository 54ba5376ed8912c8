"""Plain text as Discord and Slack take it: within their limits, with no markup and no pings."""

import json
import re
from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings

from tracker.feeds.webhooks.models import Service, Webhook
from tracker.feeds.webhooks.steps import Message

DISCORD_LENGTH = 2000
SLACK_LENGTH = 4000
_NO_EMBEDS = 1 << 2
_LONGEST_ESCAPE = len("&amp;")

_MARKDOWN = re.compile(
    r"""
      [\\*_~`|<>\[\]@]
    | :(?=\S)              # a link or an emoji
    | ^[-+\#]              # a list or a heading
    | (?<=\d)\.(?=\ )      # a numbered list
    """,
    re.VERBOSE | re.MULTILINE,
)


def chat_message(webhook: Webhook, name: str, text: str, path: str = "") -> Message:
    """`path` is a page to link to, if the server knows its public address."""
    link = f"\n{settings.PUBLIC_URL}{path}" if path and settings.PUBLIC_URL else ""
    if webhook.kind == Service.DISCORD:
        post = {
            "content": _fitted(text, _for_discord, DISCORD_LENGTH - len(link)) + link,
            "allowed_mentions": {"parse": []},
            "flags": 0 if link else _NO_EMBEDS,
        }
        return Message(name, _waiting_for_the_outcome(webhook.url), json.dumps(post).encode())
    post = {
        "text": _fitted(text, _for_slack, SLACK_LENGTH - len(link)) + link,
        "mrkdwn": False,
        "unfurl_links": bool(link),
    }
    return Message(name, webhook.url, json.dumps(post).encode())


def _for_discord(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _for_slack(text: str) -> str:
    text = text.replace("://", ":\N{WORD JOINER}//")  # Slack would make a link of it
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _fitted(text: str, escape: Callable[[str], str], room: int) -> str:
    """Cut before escaping, so that no escape is cut in half; at a line's end if one is near."""
    if _length(escape(text)) <= room:
        return escape(text)
    while (excess := _length(escape(text)) + len("\n…") - room) > 0:
        text = text[: -max(1, excess // _LONGEST_ESCAPE)]
    lines, _break, rest = text.rpartition("\n")
    return escape(f"{lines}\n…" if len(lines) > len(rest) else f"{text}…")


def _length(text: str) -> int:
    """In UTF-16 units, the strictest way in which a service might count."""
    return len(text.encode("utf-16-le")) // 2


def _waiting_for_the_outcome(url: str) -> str:
    """Or Discord reports success for a message that it then loses."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query)) | {"wait": "true"}
    return parts._replace(query=urlencode(query)).geturl()
