"""The shipped translations. `scripts/lint` checks that they cover what the code marks."""

import gettext
import re
from collections import Counter

import polib
import pytest
from django.conf import settings

TRANSLATED = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[0-9.]*[sdrfX]|\{\w*\}")
MARKUP = re.compile(r"</?[a-z][^>]*>")


def path_of(language, extension):
    return settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / f"django.{extension}"


def faults(entry):
    """A form for one thing may name the number, or leave it out where English does."""
    sources = [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]
    needed = set.intersection(*(set(PLACEHOLDER.findall(one)) for one in sources))
    offered = set.union(*(set(PLACEHOLDER.findall(one)) for one in sources))
    for index, text in (entry.msgstr_plural or {0: entry.msgstr}).items():
        source = sources[min(index, len(sources) - 1)]
        if not text or entry.fuzzy:
            yield "is missing"
        elif not (offered if index else needed) <= set(PLACEHOLDER.findall(text)) <= offered:
            yield "has other placeholders"
        elif Counter(MARKUP.findall(text)) != Counter(MARKUP.findall(source)):
            yield "has other markup"
        elif "%" in PLACEHOLDER.sub("", text.replace("%%", "")):
            yield "has a lone %"
        elif text.count('"') > source.count('"'):
            yield "has a quotation mark that would end an attribute"


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_with_its_placeholders(language):
    catalogue = polib.pofile(path_of(language, "po"))
    assert len(catalogue) > 1000
    assert [f"{one.msgid!r} {fault}" for one in catalogue for fault in faults(one)] == []


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("", "is missing"),
        ("<b>%(nom)s</b>", "has other placeholders"),
        ("<b>%(name)d</b>", "has other placeholders"),
        ("<b>%(name)s", "has other markup"),
        ("<b>%(name)s</b> 5 %", "has a lone %"),
    ],
)
def test_a_faulty_translation_is_noticed(translation, fault):
    assert list(faults(polib.POEntry(msgid="<b>%(name)s</b>", msgstr=translation))) == [fault]


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_catalogue_is_current(language):
    with path_of(language, "mo").open("rb") as stream:
        compiled = gettext.GNUTranslations(stream)._catalog
    expected = {}
    for one in polib.pofile(path_of(language, "po")):
        plurals = {(one.msgid_with_context, n): text for n, text in one.msgstr_plural.items()}
        expected |= plurals or {one.msgid_with_context: one.msgstr}
    assert {key: text for key, text in compiled.items() if key} == expected
