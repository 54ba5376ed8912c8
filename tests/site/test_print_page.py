import pytest
from django.core.management import call_command

from games.printing import printable_board, printable_score_sheet


@pytest.mark.parametrize(
    ("query", "options", "paper"),
    [("", [], "a4"), ("?paper=letter", ["--paper=Letter"], "letter")],
)
def test_the_page_and_the_command_give_the_same_score_sheet(
    client, tmp_path, query, options, paper
):
    reply = client.get(f"/print/score-sheet/{query}")
    call_command("score_sheet", *options, "-o", tmp_path / "sheet.pdf")
    assert reply.content == (tmp_path / "sheet.pdf").read_bytes() == printable_score_sheet(paper)
    assert reply["Content-Disposition"] == f'inline; filename="topout-score-sheet-{paper}.pdf"'


def test_the_print_page_offers_the_score_sheet_and_still_makes_boards(client):
    assert 'action="/print/score-sheet/"' in client.get("/print/?paper=letter").text
    assert client.get("/print/?players=2").content == printable_board(2, "a4")


def test_an_unknown_paper_is_explained_on_the_print_page(client):
    reply = client.get("/print/score-sheet/?paper=a3")
    assert reply.status_code == 400
    assert reply.text.count("a3 is not one of the available choices") == 1
    assert 'action="/print/"' in reply.text
