"""`If-Match` on a write: go ahead only if a read would still give that `ETag`."""

from copy import copy
from typing import Any

from django.http import HttpResponse
from django.utils.cache import set_response_etag
from django.utils.http import parse_etags
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import APIException
from rest_framework.renderers import JSONRenderer


class PreconditionFailed(APIException):
    status_code = 412
    default_code = "precondition_failed"
    default_detail = _("This has changed since the ETag in If-Match. Read it again.")


def check_if_match(view: Any) -> None:
    """A weak tag counts too, since compressing a reply weakens its tag."""
    sent = {tag.removeprefix("W/") for tag in parse_etags(view.request.headers["If-Match"])}
    if "*" not in sent and not any(_etag(view, read) in sent for read in _reads(view)):
        raise PreconditionFailed


def _reads(view: Any) -> list[str]:
    """The names of the handlers to go by. An action, such as moving a play, goes by the play."""
    if not hasattr(view, "action_map"):
        return ["get"] if hasattr(view, "get") else []
    reads = [view.action_map.get("get"), view.detail and "retrieve"]
    return [read for read in dict.fromkeys(reads) if read]


def _etag(view: Any, read: str) -> str | None:
    reader = copy(view)
    reader.action = read
    shown = JSONRenderer().render(getattr(reader, read)(view.request, **view.kwargs).data)
    return set_response_etag(HttpResponse(shown)).get("ETag")
