"""`Prefer: handling=strict` (RFC 7240): refuse a query parameter that the schema does not list."""

import re
from functools import cache
from typing import Any

from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from rest_framework.exceptions import ErrorDetail, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tracker.api.schema import whole_schema
from tracker.web.problems import MOST_ERRORS

_HANDLING = re.compile(r'(?:^|,)\s*handling\s*=\s*"?(\w+)', re.IGNORECASE)
_PLACEHOLDER = re.compile(r"<[^>]+>|\{[^}]+\}")


class StrictOnRequestView(APIView):
    """A misspelt filter is otherwise ignored, and the unfiltered answer passes for right."""

    _is_strict = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        preference = _HANDLING.search(request.headers.get("Prefer", ""))
        if preference and preference[1].lower() == "strict" and request.resolver_match:
            method = "get" if request.method == "HEAD" else str(request.method).lower()
            known = _parameters().get((method, _shape(f"/{request.resolver_match.route}")))
            if known is not None:
                self._is_strict = True
                _refuse_others(request, known)

    def finalize_response(self, request: Request, response: Any, *a: Any, **kw: Any) -> Response:
        response = super().finalize_response(request, response, *a, **kw)
        patch_vary_headers(response, ["Prefer"])
        if self._is_strict:
            response["Preference-Applied"] = "handling=strict"
        return response  # type: ignore[no-any-return]


def _refuse_others(request: Request, known: list[str]) -> None:
    if unknown := [name for name in request.query_params if name not in known]:
        if known:
            wording = _("There is no such parameter. This route takes %(names)s.")
            detail = wording % {"names": ", ".join(known)}
        else:
            detail = _("This route takes no parameters.")
        error = ErrorDetail(detail, "unknown_parameter")
        raise ValidationError({name: [error] for name in unknown[: MOST_ERRORS + 1]})


@cache
def _parameters() -> dict[tuple[str, str], list[str]]:
    """The query parameters of each method and path."""
    return {
        (method, _shape(path)): [
            one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"
        ]
        for path, operations in whole_schema()["paths"].items()
        for method, operation in operations.items()
    }


def _shape(path: str) -> str:
    """Django and the schema write a path's variables differently."""
    return _PLACEHOLDER.sub("*", path)
