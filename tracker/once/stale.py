"""A form that was opened before someone else's change never overwrites it unasked."""

import hashlib
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _

SEEN = "seen"


class _SeenField(forms.CharField):
    widget = forms.HiddenInput

    def has_changed(self, initial: Any, data: Any) -> bool:
        return False


class StaleCheckedForm(forms.Form):
    """Carries a digest of each stored value that it showed.

    If it would overwrite a value that has changed since, it is refused, and comes back with
    that value in place. What was posted there is dropped, since it may be an anonymised name.

    Read the initial values under the lock that the write will hold.
    """

    seen = _SeenField(required=False)

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == SEEN:
            return " ".join(self._digests().values())
        return super().get_initial_for_field(field, field_name)

    def full_clean(self) -> None:
        overtaken = self._catch_up() if self.is_bound else []
        super().full_clean()
        if overtaken:
            labels = [str(capfirst(self[name].label)) for name in overtaken]
            message = _(
                "Nothing is saved yet: someone changed “%(fields)s” after you opened this form. "
                "It now shows their change. Check it, and save again."
            )
            params = {"fields": get_text_list(labels, _("and"))}
            self.add_error(None, ValidationError(message, "stale", params))
        if self.is_bound:
            self.cleaned_data.pop(SEEN, None)

    def _catch_up(self) -> list[str]:
        """Put back each stored value that would be overwritten unseen, and name their fields."""
        seen = (self[SEEN].data or "").split()
        overtaken = [
            name
            for name, digest in self._digests().items()
            if seen
            and digest not in seen
            and self.fields[name].has_changed(self[name].initial, self[name].data)
        ]
        data = self.data = self.data.copy()  # type: ignore[attr-defined]
        for name in [*overtaken, SEEN]:
            value = self._stored(name)
            if isinstance(value, list):
                data.setlist(self.add_prefix(name), value)
            else:
                data[self.add_prefix(name)] = value
        return overtaken

    def _digests(self) -> dict[str, str]:
        if isinstance(self, forms.BaseModelForm) and not self.instance.pk:
            return {}
        return {
            name: hashlib.blake2b(
                ascii((name, self._stored(name))).encode(), digest_size=8
            ).hexdigest()
            for name, field in self.fields.items()
            if not field.disabled and not field.widget.is_hidden
        }

    def _stored(self, name: str) -> str | list[str]:
        """As a browser would post it."""
        value = self.fields[name].prepare_value(self[name].initial)
        if isinstance(value, list):
            return sorted(map(str, value))
        return "" if value is None or value is False else str(value)
