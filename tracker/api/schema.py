"""What the OpenAPI schema says about every operation."""

from functools import cache
from threading import Lock
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from tracker.api.parsing import StrictSerializer
from tracker.web.problems import MEDIA_TYPE

_generating = Lock()  # the generator keeps its state on the views


def whole_schema() -> Any:
    """Slow to work out, the same for everyone, and open to anyone who asks."""
    with _generating:
        return _generated()


@cache
def _generated() -> Any:
    return SchemaGenerator().get_schema(public=True)


class FieldErrorSerializer(serializers.Serializer):
    field = serializers.CharField(allow_null=True, help_text="Such as `players[1].columns`.")
    code = serializers.CharField()
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]
    merged_into = serializers.IntegerField(
        required=False, help_text="In the 404 for a merged player: whom they became."
    )


class ProblemSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        club = OpenApiParameter("club", str, "path", description="The club's slug.")
        return [club] if "{club}" in self.path else []

    def get_auth(self) -> list[Any]:
        """Nothing for a read that a stranger may make. The schema's default then applies."""
        action, usual = getattr(self.view, "action", ""), getattr(self.view, "read_role", None)
        is_open = self.method == "GET" and not getattr(self.view, "roles", {}).get(action, usual)
        return [] if is_open else super().get_auth()

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        """That a request may leave a field out, or null, does not mean that a reply does."""
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "response" and isinstance(serializer, StrictSerializer):
            fields = schema["properties"]
            schema["required"] = sorted(fields.keys() - set(serializer.not_in_every_reply))
            for name in serializer.never_null_in_replies:
                del fields[name]["nullable"]
        return schema

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation: Any = super().get_operation(*args, **kwargs)
        if not operation:  # left out of the schema
            return None
        problem = {
            MEDIA_TYPE: {"schema": self.resolve_serializer(ProblemSerializer, "response").ref}
        }
        if self.method == "GET":
            operation["responses"]["304"] = {"description": "Unchanged since the `ETag` sent."}
            operation["responses"]["412"] = {"description": "Changed since the `If-Match` sent."}
        elif "{club}" in self.path:
            changed = {"description": "Changed since the `If-Match` sent.", "content": problem}
            operation["responses"]["412"] = changed
        operation["responses"]["429"] = {
            "description": "Past the rate limit.",
            "content": problem,
            "headers": {"Retry-After": {"required": True, "schema": {"type": "integer"}}},
        }
        operation["responses"]["4XX"] = {"description": "Refused.", "content": problem}
        operation["responses"]["503"] = {"description": "Try again soon.", "content": problem}
        return operation
