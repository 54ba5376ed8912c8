"""Describe the interface of whichever Topout is on the path: interface.py [EARLIER.json]

The description is section → thing → member → facts. A plain fact is a promise, which later
releases keep. One that starts with "!" is a demand on the caller, which they may only relax.
Given an earlier description, its names are also sought among the moved, imported and inherited.
"""

import argparse
import ast
import dataclasses
import enum
import inspect
import json
import os
import pkgutil
import runpy
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import django
from django.apps import apps
from django.core.management import BaseCommand, get_commands, load_command_class
from django.db import models
from django.urls import URLResolver, get_resolver

PACKAGES = ("games", "tracker")
KEPT = (
    "tracker.cli",
    "tracker.wsgi",
    *(f"tracker.plays.{name}" for name in ("recording", "players", "drafts", "writing")),
    "tracker.live.scoring",
    *(f"tracker.rankings.{name}" for name in ("method", "leaderboard", "seasons")),
    *(f"tracker.clubs.{name}" for name in ("membership", "tokens")),
    *(f"tracker.exchange.{name}" for name in ("formats", "reading")),
)
KEPT_OF_THE_ENGINE = ("analysis", "findings", "opponents", "review", "scope")
BOUNDS = {
    "minimum": "min",
    "minLength": "min",
    "minItems": "min",
    "maximum": "max",
    "maxLength": "max",
    "maxItems": "max",
}


def facts(*words):
    return " ".join(word for word in words if word)


def word(value):
    return repr(value).replace(" ", "␣")


def is_kept(module):
    if module.startswith("games.engine."):
        return module.removeprefix("games.engine.") in KEPT_OF_THE_ENGINE
    return module in KEPT or module.partition(".")[0] == "games" or module.endswith(".models")


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] in PACKAGES


def describe_modules(earlier):
    found = {}
    for package in PACKAGES:
        inside = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
        found |= {name: {} for name in (package, *(module.name for module in inside))}
    for name in earlier.keys() - found.keys():
        if name.rpartition(".")[0] in found and find_spec(name):
            import_module(name)  # a moved module counts only if its new home imports
            found[name] = {}
    return found


def defined_names(module):
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (part.id for part in ast.walk(target) if isinstance(part, ast.Name))
    yield from getattr(module, "__all__", ())


def declared_names(cls):
    """Without what Django gives a model, whose fields have a section of their own."""
    is_model = issubclass(cls, models.Model)
    djangos = {*dir(models.Model), "Meta", "DoesNotExist", "MultipleObjectsReturned", "NotUpdated"}
    for base in filter(is_ours, cls.__mro__):
        for name, value in vars(base).items():
            written = is_ours(getattr(value, "fget", None) or value)
            is_manager = isinstance(value, models.manager.ManagerDescriptor)
            if not is_model or ((written or is_manager) and name not in djangos):
                yield name
    yield from field_names(cls)


def field_names(cls):
    return [one.name for one in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []


def describe_parameters(function):
    found = {}
    for place, one in enumerate(inspect.signature(function).parameters.values(), start=1):
        if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            found["*" if one.kind is one.VAR_POSITIONAL else "**"] = ""
            continue
        default = one.default.value if isinstance(one.default, enum.Enum) else one.default
        is_plain = isinstance(default, str | int | float | tuple | None)
        found[one.name] = facts(
            one.kind is not one.KEYWORD_ONLY and f"#{place}",
            one.kind is one.POSITIONAL_ONLY and "!unnamed",
            "!required" if default is one.empty else is_plain and f"={word(default)}",
        )
    return found


def describe_namespace(path, space, names, earlier):
    """A module or a class, then the classes and functions in it."""
    members = {}
    yield path, members
    for name in dict.fromkeys([*names, *earlier.get(path, ())]):
        if name.startswith("_") or not (hasattr(space, name) or name in field_names(space)):
            continue
        value, inner = getattr(space, name, None), f"{path}.{name}"
        is_member = isinstance(value, enum.Enum) and type(value) is space
        members[name] = f"={word(value.value)}" if is_member else ""
        if inspect.isclass(value) and is_ours(value) and inspect.ismodule(space):
            yield from describe_namespace(inner, value, declared_names(value), earlier)
            if has_own_constructor(value):
                yield f"{inner}()", describe_parameters(value)
            if issubclass(value, Exception):
                members[name] = facts(*(f"is:{base.__name__}" for base in value.__mro__[1:-3]))
        elif inspect.isroutine(value) and (is_ours(value) or f"{inner}()" in earlier):
            yield f"{inner}()", describe_parameters(value)


def has_own_constructor(cls):
    made_here = any("__init__" in vars(base) for base in filter(is_ours, cls.__mro__))
    return (made_here or hasattr(cls, "_fields")) and not issubclass(cls, enum.Enum)


def describe_python(modules, earlier):
    found = {}
    for name in filter(is_kept, modules):
        module = import_module(name)
        found.update(describe_namespace(name, module, defined_names(module), earlier))
    return found


def describe_model_field(field):
    if not field.concrete:
        return f"from:{field.related_model._meta.label}"
    fills_itself = field.has_default() or field.has_db_default() or field.empty_strings_allowed
    return facts(
        f"to:{field.related_model._meta.label}" if field.is_relation else field.get_internal_type(),
        field.null and "null",
        not (fills_itself or field.null or field.blank) and "!required",
        field.max_length and f"!max={field.max_length}",
        *(word(value) for value, _label in field.choices or ()),
    )


def describe_models():
    return {
        model._meta.label: {one.name: describe_model_field(one) for one in model._meta.get_fields()}
        for model in filter(is_ours, apps.get_models())
    }


def describe_commands():
    djangos = BaseCommand().create_parser("topout", "")._option_string_actions
    found = {}
    for name, app in get_commands().items():
        if not app.startswith("tracker."):
            continue
        found[name], place = {}, 0
        for action in load_command_class(app, name).create_parser("topout", name)._actions:
            place += not action.option_strings
            for flag in action.option_strings or [f"#{place}"]:
                if flag not in djangos:
                    found[name][flag] = describe_argument(action)
    return found


def describe_argument(action):
    return facts(
        "switch" if action.nargs == 0 else "value",
        (action.nargs in ("*", "+") or isinstance(action, argparse._AppendAction)) and "many",
        action.required and action.nargs not in ("?", "*") and "!required",
        action.choices and facts("!choice", *map(word, action.choices)),
    )


def describe_environment():
    """The variables that are really read while the settings load."""
    read = set()

    class Watched(dict):
        def get(self, name, default=None):
            read.add(name)
            return super().get(name, default)

    with mock.patch("os.environ", Watched(os.environ)):
        runpy.run_path(find_spec("tracker.settings").origin)
    return {name: {} for name in read if name.startswith(("TOPOUT_", "DATABASE_"))}


def walk_routes(patterns, prefix="/", namespace=""):
    for one in patterns:
        route = prefix + str(one.pattern)
        if isinstance(one, URLResolver):
            inner = f"{namespace}{one.namespace}:" if one.namespace else namespace
            yield from walk_routes(one.url_patterns, route, inner)
        elif one.name != "app_list":  # its pattern lists every app, so it changes with each new one
            yield route, one.name and namespace + one.name


def describe_routes():
    found = {}
    for route, name in walk_routes(get_resolver().url_patterns):
        found.setdefault(route, {}).update({name: ""} if name else {})
    return found


class Schema:
    """Operations and the objects that they take and give, from the OpenAPI schema."""

    def __init__(self, document):
        self.components = document["components"]["schemas"]
        self.operations, self.objects = {}, {}
        for path, methods in document["paths"].items():
            for method, operation in methods.items():
                name = f"{method.upper()} {path}"
                self.operations[name] = dict(self.describe_operation(name, operation))

    def describe_operation(self, name, operation):
        yield "id", operation["operationId"]
        for one in operation.get("parameters", ()):
            value = self.describe_value(one["schema"], f"{name} {one['name']}", "in")
            yield f"{one['in']} {one['name']}", facts(value, one.get("required") and "!required")
        body = operation.get("requestBody", {})
        if body:
            value = self.describe_content(body, name, "in")
            yield "body", facts(value, body.get("required") and "!required")
        for status, reply in operation["responses"].items():
            value = self.describe_content(reply, f"{name} {status}", "out")
            if status.startswith("2"):  # of a refusal only the fields are held, under "objects"
                yield status, value

    def describe_content(self, message, name, way):
        content = message.get("content", {})
        values = [self.describe_value(one.get("schema", {}), name, way) for one in content.values()]
        return facts(*content, *dict.fromkeys(values))

    def describe_value(self, schema, name, way):
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            schema = self.components[name] | {key: schema[key] for key in schema if key != "$ref"}
        types = schema.get("type", [])
        types = [types] if isinstance(types, str) else types
        parts = [part for key in ("allOf", "oneOf", "anyOf") for part in schema.get(key, ())]
        words = [self.describe_value(part, name, way) for part in parts]
        if "properties" in schema:
            self.describe_object(schema, name, way)
            words.append(name if name in self.components else "object")
        else:
            words += [kind for kind in types if kind != "null"]
        if "items" in schema:
            words.append(self.describe_value(schema["items"], f"{name}[]", way))
        if schema.get("nullable") or "null" in types:
            words.append("null" if way == "in" else "!null")
        words += [schema.get("format"), *map(word, schema.get("enum", ()))]
        if way == "in":
            words += [f"!{BOUNDS[key]}={schema[key]}" for key in BOUNDS if key in schema]
            words += ["enum" in schema and "!choice"]
            words += ["default" in schema and f"={word(schema['default'])}"]
        return facts(*words)

    def describe_object(self, schema, name, way):
        if (title := f"{name} ({way})") in self.objects:
            return
        fields = self.objects[title] = {}
        for key, value in schema["properties"].items():
            if value.get("readOnly" if way == "in" else "writeOnly"):
                continue
            required = key in schema.get("required", ())
            presence = required and "!required" if way == "in" else not required and "!optional"
            fields[key] = facts(self.describe_value(value, f"{name}.{key}", way), presence)


def describe(earlier):
    from drf_spectacular.generators import SchemaGenerator  # needs the settings

    modules = describe_modules(earlier.get("modules", {}))
    schema = Schema(SchemaGenerator().get_schema(public=True))
    return {
        "modules": modules,
        "python": describe_python(modules, earlier.get("python", {})),
        "models": describe_models(),
        "commands": describe_commands(),
        "environment": describe_environment(),
        "routes": describe_routes(),
        "operations": schema.operations,
        "objects": schema.objects,
    }


def as_json(interface):
    """A thing to a line, wrapped between its members."""
    sections = []
    for section, things in interface.items():
        entries = []
        for name, members in sorted(things.items()):
            lines = [f"  {json.dumps(name)}: {{"]
            for pair in members.items():
                text = json.dumps(dict([pair]), ensure_ascii=False)[1:-1]
                if len(lines[-1]) + len(text) > 98:
                    lines.append("    ")
                lines[-1] += f"{text}, "
            entries.append("\n".join(map(str.rstrip, lines)).removesuffix(",") + "}")
        sections.append(f'"{section}": {{\n' + ",\n".join(entries) + "\n}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    django.setup()
    earlier = json.loads(Path(sys.argv[1]).read_bytes()) if sys.argv[1:] else {}
    sys.stdout.buffer.write(as_json(describe(earlier)).encode())
