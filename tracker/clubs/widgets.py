import json
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from tracker.clubs import zones

LISTED_PLAYERS = 500
"""The most that one select offers."""


class LongSelect(forms.Select):
    """A select for hundreds of options, where the stock one renders a template for each."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = (
            (key, " selected" if str(key) == str(value) else "", label)
            for key, label in self.choices
        )
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(self.build_attrs(self.attrs, attrs)),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


class ZoneSelect(LongSelect):
    """Time zones by city. A club whose zone is not among them keeps it."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        labels = zones.cities()
        if value not in labels and value in zones.time_zones():
            labels = {value: value.replace("_", " ")} | labels
        self.choices = list(labels.items())
        return super().render(name, value, attrs, renderer)

    def start_at_browsers_zone(self) -> None:
        self.attrs["data-guess-zone"] = json.dumps(zones.aliases(), separators=(",", ":"))
