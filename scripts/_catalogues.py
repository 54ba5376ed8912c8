"""What `scripts/translations` does, once it is inside `.venv`."""

import argparse
import sys
import tempfile
from pathlib import Path

import django
import polib
from django.conf import settings
from django.core.management import call_command

LOCALE = Path("tracker/locale")
# The API and the commands speak English.
NOT_READ = ["tracker/api", "management", "migrations", "locale"]
NOT_SHIPPED = ["benchmarks", "docs", "examples", "node_modules", "scripts", "tests"]


def marked_in_the_code() -> polib.POFile:
    with tempfile.TemporaryDirectory() as folder:
        settings.configure(LOCALE_PATHS=[folder])
        django.setup()
        ignored = [*NOT_READ, *NOT_SHIPPED]
        call_command("makemessages", locale=["en"], ignore=ignored, no_location=True, verbosity=0)
        return polib.pofile(Path(folder, "en/LC_MESSAGES/django.po"))


def following(marked: polib.POFile, old: polib.POFile) -> polib.POFile:
    """The marked texts in order, with the translations that they already have."""
    known = {(one.msgctxt, one.msgid, one.msgid_plural): one for one in old}
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    forms = int(old.metadata["Plural-Forms"].partition("=")[2].partition(";")[0])
    for source in sorted(marked, key=lambda one: (one.msgid.casefold(), one.msgid_with_context)):
        entry = polib.POEntry(
            msgctxt=source.msgctxt,
            msgid=source.msgid,
            msgid_plural=source.msgid_plural,
            msgstr_plural=dict.fromkeys(range(forms), "") if source.msgid_plural else {},
            comment=source.comment,
            flags=source.flags,
        )
        if earlier := known.get((source.msgctxt, source.msgid, source.msgid_plural)):
            entry.msgstr, entry.msgstr_plural = earlier.msgstr, earlier.msgstr_plural
            entry.fuzzy = earlier.fuzzy
        new.append(entry)
    return new


def main() -> None:
    parser = argparse.ArgumentParser("scripts/translations")
    parser.add_argument("--check", action="store_true", help="change nothing; fail if one is stale")
    only_check = parser.parse_args().check
    marked, problems = marked_in_the_code(), []
    for path in sorted(LOCALE.glob("*/LC_MESSAGES/django.po")):
        old = polib.pofile(path, wrapwidth=0)
        new = following(marked, old)
        if not only_check:
            new.save(str(path), newline="\n")
            new.save_as_mofile(str(path.with_suffix(".mo")))
        elif str(new) != str(old):
            problems.append(f"{path} is behind the code. Run scripts/translations.")
        if missing := len(new) - len(new.translated_entries()):
            problems.append(f"{path} has {missing} texts left to translate.")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
