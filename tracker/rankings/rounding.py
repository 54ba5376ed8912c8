"""How every figure is rounded for people to read: halves go away from zero, as at school."""

from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from tracker.web.formats import written_number

# A float holds 0.145 as 0.14499…, so what lies beyond this many places is taken for noise.
_TRUSTED_PLACES = 11


def rounded(number: float, places: int = 0) -> Decimal:
    """Round with halves away from zero, and never to a negative zero."""
    meant = Decimal(f"{number:.{_TRUSTED_PLACES}f}")
    return meant.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


def percentage(share: float, places: int = 0) -> str:
    return _("%(number)s%%") % {"number": written_number(rounded(100 * share, places))}
