"""The limit on how deeply a JSON or XML document may nest."""

from typing import Any

from django.utils.translation import gettext as _

MAX_NESTING = 50


def too_deep_message() -> str:
    return _("The document is nested more than %(limit)d levels deep.") % {"limit": MAX_NESTING}


def is_too_deep(document: Any) -> bool:
    level = [document]
    for _depth in range(MAX_NESTING):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
    return any(isinstance(node, dict | list) for node in level)
