"""A browser without JavaScript: it posts a page's real forms, with CSRF checks on."""

from copy import deepcopy
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.apps import apps
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve


@dataclass
class Form:
    address: str
    fields: dict = field(default_factory=dict)
    other_addresses: list = field(default_factory=list)

    @property
    def addresses(self):
        """By route. A button can send its form somewhere else."""
        every = [self.address, *self.other_addresses]
        return {resolve(urlsplit(address).path).view_name: address for address in every}

    def filled(self, **values):
        return Form(self.address, self.fields | values)


class _FormReader(HTMLParser):
    def __init__(self, address):
        super().__init__()
        self.address, self.forms = address, []
        self.form = self.select = self.textarea = None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "form" and attrs.get("method") == "post":
            self.form = Form(urljoin(self.address, attrs.get("action") or ""))
            self.forms.append(self.form)
        elif not self.form or "disabled" in attrs:
            return
        elif "formaction" in attrs:
            self.form.other_addresses.append(attrs["formaction"])
        elif tag == "select":
            self.select = attrs
        elif tag == "option" and self.select:
            self._read_option(attrs)
        elif tag == "textarea":
            self.textarea = name
        elif tag == "input" and name and kind not in ("submit", "file"):
            is_choice = kind in ("checkbox", "radio")
            if "checked" in attrs or not is_choice:
                value = attrs.get("value", "on" if is_choice else "")
                self.form.fields.setdefault(name, []).append(value or "")

    def _read_option(self, option):
        name, value = self.select.get("name"), option.get("value") or ""
        if "multiple" in self.select:
            if "selected" in option:
                self.form.fields.setdefault(name, []).append(value)
        elif name and ("selected" in option or name not in self.form.fields):
            self.form.fields[name] = [value]

    def handle_data(self, data):
        if self.textarea:
            self.form.fields[self.textarea] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("form", "select", "textarea"):
            setattr(self, tag, None)


def forms_on(page):
    reader = _FormReader(page.wsgi_request.get_full_path())
    reader.feed(page.text)
    return reader.forms


def form_on(page, route):
    found = [form for form in forms_on(page) if route in form.addresses]
    assert found, f"{page.wsgi_request.path} has no form for {route}"
    return Form(found[0].addresses[route], found[0].fields)


class Browser(Client):
    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True)
        if user:
            self.force_login(user)

    def open(self, address, route=None):
        """The page's first form for the route, which is by default the page's own."""
        page = self.get(address, follow=True)
        return form_on(page, route or page.resolver_match.view_name)

    def send(self, form, **options):
        """A field whose value is bytes is sent as a file."""
        data = {
            name: SimpleUploadedFile("plays.csv", value) if isinstance(value, bytes) else value
            for name, value in form.fields.items()
        }
        return self.post(form.address, data, **options)

    def twin(self):
        """The same browser as it is now: what the twin is sent, this one never receives."""
        twin = Browser()
        twin.cookies = deepcopy(self.cookies)
        return twin


def notices(page):
    return [(one.level_tag, one.message) for one in get_messages(page.wsgi_request)]


def stored():
    """Every row, but for what a login by itself changes."""
    return {
        model._meta.label: [
            {name: value for name, value in row.items() if name != "last_login"}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label != "sessions.Session"
    }
