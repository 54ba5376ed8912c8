"""Carry a refusal from a write back to the page that asked for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def errors_by_field(error: ValidationError) -> dict[str, list[ValidationError]]:
    return getattr(error, "error_dict", None) or {NON_FIELD_ERRORS: error.error_list}


@contextmanager
def errors_into(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        for field, errors in errors_by_field(refusal).items():
            form.add_error(field if field in form.fields else None, ValidationError(errors))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
