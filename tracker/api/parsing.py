"""Read request bodies strictly, and within limits."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ParseError
from rest_framework.parsers import JSONParser

from tracker.web.nesting import is_too_deep, too_deep_message
from tracker.web.problems import MOST_ERRORS


class BoundedJSONParser(JSONParser):
    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            document = super().parse(BytesIO(body), media_type, {"encoding": "utf-8"})
        except RecursionError:
            raise ParseError(too_deep_message()) from None
        if is_too_deep(document):
            raise ParseError(too_deep_message())
        return document


class StrictSerializer(serializers.Serializer):
    """Refuses a field it does not know, which is most often a misspelling of one it does."""

    # For the schema, in which a reply otherwise has every field, and null where a request may.
    not_in_every_reply: tuple[str, ...] = ()
    never_null_in_replies: tuple[str, ...] = ()

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [k for k in data if k not in self.fields]):
            error = ErrorDetail(_("There is no such field."), "unknown_field")
            raise serializers.ValidationError({key: [error] for key in unknown[: MOST_ERRORS + 1]})
        return super().to_internal_value(data)


def validated(serializer: serializers.BaseSerializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
