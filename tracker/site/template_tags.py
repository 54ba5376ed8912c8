"""Filters and tags that format values for every template. They compute no scores."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from tracker.clubs.access_links import links_on
from tracker.clubs.guests import is_nameless, shown_name
from tracker.clubs.models import Club
from tracker.plays.models import Play
from tracker.rankings.rating.updating import is_behind
from tracker.rankings.rounding import percentage, rounded
from tracker.rankings.statistics.awards import Awarded, earned_in
from tracker.web import formats, keyring, outbox
from tracker.work import daily_backup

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
    return format_html(markup, player_id % AVATAR_COLOURS, shown_name(name)[:1].upper())


@register.simple_tag
def daily_backups_kept() -> int:
    return daily_backup.number_kept()


@register.simple_tag
def die(face: int | str) -> SafeString:
    """The markup of one die. The stylesheet draws the pips."""
    markup = '<span class="die" data-face="{0}"><span class="visually-hidden">{0} </span></span>'
    return format_html(markup, face)


@register.simple_tag
def form_dots(results: Sequence[bool], won: str, lost: str) -> SafeString:
    dots = format_html_join("", '<i class="{}"></i>', (["win" * result] for result in results))
    words = ", ".join(won if result else lost for result in results)
    return format_html('<span class="form" role="img" aria-label="{}">{}</span>', words, dots)


@register.simple_tag(takes_context=True)
def current(context: template.Context, *routes: str) -> SafeString:
    """Marks a link as the present page's, when that is one of these routes."""
    match = context["request"].resolver_match
    return SafeString(' aria-current="page"' if match and match.url_name in routes else "")


@register.filter
def account_tag(user: Any) -> str:
    """The outbox's tag for the account. Empty with no user at all, as on an error page."""
    return outbox.account_tag(user) if user else ""


@register.filter
def names(people: Iterable[Any]) -> str:
    return str(get_text_list([shown_name(person.name) for person in people], _("and")))


@register.filter
def magnitude(number: int) -> int:
    return abs(number)


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return UNKNOWN if share is None else percentage(share, places)


@register.filter
def decimal(number: float | None, places: int = 1) -> str:
    return UNKNOWN if number is None else formats.written_number(rounded(number, places))


@register.filter
def signed(number: float | None, places: int = 0) -> str:
    if number is None:
        return UNKNOWN
    figure = rounded(number, places)
    return ("−" if figure < 0 else "+") + formats.written_number(abs(figure))


@register.filter
def ordinal(number: int | None) -> str:
    return formats.ordinal(int(number)) if number else UNKNOWN


@register.filter
def in_sentence(label: object) -> str:
    return formats.in_sentence(str(label))


@register.filter
def with_colon(label: object) -> str:
    return formats.with_colon(label)


@register.filter(expects_localtime=True)
def day(value: date | str | None, style: str = "short") -> str:
    """A date, also an ISO one from the change log, in one of the `DATE_STYLES`."""
    if not value:
        return ""
    when = date.fromisoformat(value) if isinstance(value, str) else value
    return formats.written_date(when, style)


@register.filter
def shown(name: object) -> str:
    """A player's name, with "Guest" in the reader's language."""
    return shown_name(str(name))


@register.filter
def nameless(name: str) -> bool:
    return is_nameless(name)


@register.filter
def trend(number: float | None, places: int = 9) -> str:
    """A class name for a number's sign, once rounded."""
    figure = rounded(number or 0, places)
    return "up" if figure > 0 else "down" if figure < 0 else "level"


@register.filter
def is_being_rated(club: Club) -> bool:
    return is_behind(club)


@register.filter
def trophies_earned(play: Play) -> list[Awarded]:
    return earned_in(play)


@register.simple_tag(takes_context=True)
def own_table(context: template.RequestContext) -> str:
    """The address of the table whose slip this browser scanned last, on any page."""
    if not hasattr(context, "request"):
        return ""
    ring = keyring.read(context.request)
    slips = [link for link in links_on(ring) if link.table is not None]
    latest = min(slips, key=lambda slip: ring.digests.index(slip.digest), default=None)
    return latest.destination if latest else ""


@register.simple_tag
def own_language_names() -> list[tuple[str, str]]:
    """Django's own tag translates them, so that a lost reader would not find theirs."""
    return list(settings.LANGUAGES)
