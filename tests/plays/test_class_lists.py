import pytest

from tests.factories import log, player
from tracker.plays import players
from tracker.plays.class_lists import MOST_NAMES, read_names

PASTE = "/c/crag/players/paste/"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada\r\n\r\n  Ben Ito \r\n", ["Ada", "Ben Ito"]),
        ("1. Ada\n2) Ben\n3 Cy\n- Di\n• Ed", ["Ada", "Ben", "Cy", "Di", "Ed"]),
        ("Ada, Ben; Cy", ["Ada", "Ben", "Cy"]),
        ("Ada,\nBen,", ["Ada", "Ben"]),
        ('Name\n"Lovelace, Ada"\nIto, Ben', ["Ada Lovelace", "Ben Ito"]),
        ("No.\tFirst name\tLast name\n1\tAda\tLovelace\n2\tBen\tIto", ["Ada Lovelace", "Ben Ito"]),
        ("Ada\tLovelace\t7b\tada@example.org\nBen\t\t7b", ["Ada Lovelace", "Ben"]),
        ("Ada <ada@example.org>, Ben <ben@example.org>", ["Ada", "Ben"]),
        ("Player 1\n2Pac\n17\n李明\nNoémie", ["Player 1", "2Pac", "17", "李明", "Noémie"]),
    ],
)
def test_a_list_is_read_as_people_paste_it(text, names):
    assert [entry.name for entry in read_names(text)] == names


@pytest.mark.either_database
def test_the_preview_sorts_the_names_and_adds_nobody(club, owner, web):
    log(club, "Jonathan", "Zoë", "Ben")
    players.update_player(player(club, "Ben"), owner, is_retired=True)
    names = f"jonathan\nZoe\nBen\n<b>Cy\n<B>cy\n{'x' * 99}\nMarianne\nMariane"
    page = web.post(PASTE, {"names": names})
    found = {
        standing: [(one.name, *one.like) for one in entries]
        for standing, entries in page.context["groups"].items()
    }
    assert found == {
        "present": [("Jonathan",)],
        "near": [("Zoe", "Zoë")],
        "retired": [("Ben",)],
        "new": [("<b>Cy",), ("Marianne",), ("Mariane", "Marianne")],
        "repeated": [("<B>cy",)],
        "faulty": [("x" * 99,)],
    }
    assert "<b>Cy" not in page.text
    assert club.players.count() == 3


def test_the_ticked_are_added_unless_they_have_arrived_meanwhile(club, web):
    log(club, "Ada", "Ben")
    fields = {"names": "x", "confirmed": "", "add": ["ada", "Cy", "Di"]}
    assert "2 players are added" in web.post(PASTE, fields, follow=True).text
    assert club.changes.filter(kind="player").count() == club.players.count() == 4
    assert "control character" in web.post(PASTE, fields | {"add": ["Ed", "F\x01o"]}).text
    assert club.players.count() == 4


@pytest.mark.either_database
def test_five_hundred_names_are_the_limit(club, web):
    names = [f"Pupil {number}" for number in range(MOST_NAMES + 1)]
    assert "at most 500 names" in web.post(PASTE, {"names": "\n".join(names)}).text
    preview = web.post(PASTE, {"names": "\n".join(names[1:])}).context["groups"]
    assert [entry.like for entry in preview["new"]] == [[]] * MOST_NAMES
    fields = {"names": "x", "confirmed": ""}
    assert "at most 500 names" in web.post(PASTE, fields | {"add": names}).text
    web.post(PASTE, fields | {"add": names[1:]})
    assert club.players.count() == MOST_NAMES
