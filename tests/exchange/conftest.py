from io import BytesIO

import pytest

from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source


@pytest.fixture
def bring_in(club):
    def run(content, into=club, **choices):
        file = BytesIO(content.encode() if isinstance(content, str) else content)
        return import_file(into, Source(file), Choices(**choices), None, "history")

    return run
