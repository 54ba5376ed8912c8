"""The reply to a faulty filter where there is no form to show the fault in."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from tracker.rankings.filters import Selection
from tracker.web.error_pages import error_response


def refuse_bad_filter(request: HttpRequest, selection: Selection) -> HttpResponse | None:
    """A 400 that names each fault, or None. The unfiltered table would pass for right."""
    faults = [f"{name}: {' '.join(errors)}" for name, errors in selection.errors.items()]
    return error_response(request, 400, _("Not a filter"), " ".join(faults)) if faults else None
