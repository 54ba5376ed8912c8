"""Messages that keep their wording apart from their values, so a caller can translate them."""

from collections.abc import Callable


def gettext_noop(wording: str) -> str:
    """Mark a wording for `makemessages` without translating it here."""
    return wording


class Term(str):
    """A value that is itself a wording, such as a variant's name, and is translated too."""


class Message:
    def __init__(self, wording: str, **values: object) -> None:
        self.wording = wording
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        """The wording, translated and then filled with its values."""
        return translate(self.wording) % {
            name: translate(value) if isinstance(value, Term) else value
            for name, value in self.values.items()
        }

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        values = "".join(f", {name}={value!r}" for name, value in self.values.items())
        return f"Message({self.wording!r}{values})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Message):
            return NotImplemented
        return (self.wording, self.values) == (other.wording, other.values)

    def __hash__(self) -> int:
        return hash(self.wording)  # a value may be a list
