"""What the OpenAPI schema says about every operation."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from tracker.web.problems import MEDIA_TYPE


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


class ProblemSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        club = OpenApiParameter("club", str, "path", description="The club's slug.")
        return [club] if "{club}" in self.path else []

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
