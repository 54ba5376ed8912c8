"""Messages that keep their wording apart from their values, so a caller can translate them."""

from collections.abc import Callable


def gettext_noop(wording: str) -> str:
    """Mark a wording for `makemessages` without translating it here."""
    return wording


class Message:
    def __init__(self, wording: str, **values: object) -> None:
        self.wording = wording
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.wording) % self.values

    def __str__(self) -> str:
        return self.render()
