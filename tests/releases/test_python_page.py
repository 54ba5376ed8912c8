"""docs/python.md says what is true."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.releases.interface import KEPT, KEPT_OF_THE_ENGINE
from tracker import MOVED

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_example_prints_what_the_page_shows(club, capsys):
    exec(block("python"), {})
    assert capsys.readouterr().out == block("text")


def test_the_page_lists_the_modules_that_are_held():
    listed = re.findall(r"^\| `([\w.*]+)`", PAGE, re.MULTILINE)
    assert set(listed) == {"games", "tracker.*.models", "games.engine.analysis", *KEPT}
    assert all(f".{name}`" in PAGE for name in KEPT_OF_THE_ENGINE)


@pytest.mark.parametrize("old_path", MOVED)
def test_an_old_path_gives_what_its_new_homes_define(old_path):
    old = import_module(f"tracker.{old_path}")
    homes = [import_module(f"tracker.{path}") for path in MOVED[old_path]]
    assert (old is homes[0]) == (len(homes) == 1)
    for home in homes:
        for name, value in vars(home).items():
            if getattr(value, "__module__", None) == home.__name__:
                assert getattr(old, name) is value
