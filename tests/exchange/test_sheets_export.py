import csv
from dataclasses import replace
from datetime import date
from io import BytesIO, StringIO
from random import Random

import pytest

from tests.factories import draft, log
from tracker.clubs.text import name_key
from tracker.exchange import reading
from tracker.exchange.readers.sheets import read_sheet
from tracker.exchange.reading import Source
from tracker.exchange.writers.sheet import csv_lines, template, write_sheet
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.recording import record_play

AWKWARD = [
    *("=1+1", "-", "'=x", "''@a", "@a", "+1", "'Tis", "Total", "Ada and Ben", "?", "Guest", "007"),
    *("Ivy (3)", "Raj*", "a;b", 'say "hi", ok', "player", "2025-01-01", "n/a", "# x y", "李"),
]


def read(text, **options):
    return list(read_sheet(Source(BytesIO(text.encode()), **options)).items)


def random_text(random, alphabet="'=-@\",; é1x"):
    made_up = "".join(random.choices(alphabet, k=random.randint(1, 6))).strip()
    return random.choice([random.choice(AWKWARD), made_up or "x"])


def random_draft(random):
    names = {name_key(name): name for name in (random_text(random) for _ in range(12))}
    size, by_hand = random.randint(2, 4), random.random() < 0.3
    free, turns = random.sample(range(2, 13), 11), random.sample(range(1, size + 1), size)
    seats = []
    for index, name in enumerate(list(names.values())[:size]):
        count = random.randint(0, 2) if index else random.randint(3, 5)
        columns = [free.pop() for _ in range(count)]
        detail = random.choice([{}, {"columns_claimed": count}, {"columns": columns}])
        seats.append(
            SeatDraft(
                name,
                guest=random.random() < 0.2,
                winner=not index,
                turn_order=random.choice([None, turns[index]]),
                **({"place": index + 1} if by_hand else detail),
            )
        )
    return PlayDraft(
        seats,
        date(2025, 3, random.randint(1, 9)),
        random.choice(["standard", "jumping"]),
        random.choice(["", random_text(random)]),
        random.choice(["", random_text(random, "'=\", \n\tx")]),
    )


@pytest.mark.parametrize("seed", range(3))
def test_an_export_reads_back_exactly(club, seed):
    random = Random(seed)
    for _ in range(40):
        record_play(club, random_draft(random), None)
    regulars = list(club.players.filter(is_guest=False).values_list("name", flat=True))
    retired = set(random.sample(sorted(regulars), 8))
    club.players.filter(name__in=retired, is_guest=False).update(is_retired=True)
    expected = []
    for play in club.plays.order_by("played_on", "position"):
        stated = PlayDraft.of(play)
        seats = [replace(seat, player=None) for seat in stated.players]
        expected.append(replace(stated, players=seats, uuid=play.uuid))

    for streams in (False, True):
        found = read("".join(write_sheet(club)), streams_own_exports=streams)
        assert [item.draft for item in found] == expected
        assert {p.name for item in found for p in item.people if p and p.retired} == retired


def test_only_an_export_is_past_the_limits(club, monkeypatch):
    for _ in range(3):
        log(club, "Ivy", "Raj")
    monkeypatch.setattr(reading, "MAX_PLAYS", 2)
    export = "".join(write_sheet(club))
    assert len(read(export, max_bytes=10, streams_own_exports=True)) == 3
    with pytest.raises(reading.UnreadableFile, match="limit"):
        read(export, max_bytes=10)


def test_an_export_sorted_by_player_still_reads(club):
    uuids = [record_play(club, draft("Ivy", "Raj"), None).uuid for _ in range(2)]
    header, *rows = csv.reader(StringIO("".join(write_sheet(club))))
    text = "".join(csv_lines([header, *sorted(rows, key=lambda row: row[3])]))
    found = read(text.removeprefix("\ufeff"), streams_own_exports=True)
    assert [(item.draft.uuid, len(item.draft.players)) for item in found] == [(u, 2) for u in uuids]


def test_text_stays_text_and_numbers_stay_numbers():
    lines = csv_lines([["=1+1", "-", "'=x", "@a", "'Tis", -2, 0.5, None]])
    assert "".join(lines) == "\ufeff'=1+1,'-,''=x,'@a,'Tis,-2,0.5,\r\n"


def test_the_template_holds_valid_plays(club):
    checked = [check_play(club, item.draft) for item in read(template())]
    assert [len(play.players) for play in checked] == [2, 3, 2]
