"""The check for stale forms, in Django's admin."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import flatten_fieldsets
from django.db import connection
from django.http import HttpRequest

from tracker.once.stale import SEEN


class StaleCheckedAdmin(admin.ModelAdmin):
    """Its `form` must be a `StaleCheckedForm`."""

    def lock(self, obj: Any) -> None:
        """Keep out the object's other writers until the transaction ends."""
        raise NotImplementedError

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        obj = super().get_object(request, object_id, from_field)
        if obj and request.method == "POST" and connection.in_atomic_block:
            self.lock(obj)
            return super().get_object(request, object_id, from_field)
        return obj

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if not obj or SEEN in flatten_fieldsets(fieldsets):
            return fieldsets
        (title, options), *others = fieldsets
        return [(title, {**options, "fields": [*options["fields"], SEEN]}), *others]
