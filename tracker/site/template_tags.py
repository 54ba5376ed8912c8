"""Filters and tags that format values for every template. They compute no scores."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

UNKNOWN = "–"
AVATAR_COLOURS = 6


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("topout/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag
def avatar(name: str, player_id: int) -> SafeString:
    markup = '<span class="avatar a{}" data-initial="{}" aria-hidden="true"></span>'
    return format_html(markup, player_id % AVATAR_COLOURS, name[:1].upper())


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return UNKNOWN if share is None else f"{share:.{places}%}"


@register.filter
def decimal(number: float | None, places: int = 1) -> str:
    return UNKNOWN if number is None else f"{number:.{places}f}"


@register.filter
def signed(number: float, places: int = 0) -> str:
    return f"{number:+z.{places}f}".replace("-", "−")


@register.filter
def trend(number: float | None) -> str:
    """A class name for a number's sign."""
    return "level" if not number else "up" if number > 0 else "down"
