"""An XML parser whose memory stays small, whatever it is fed."""

from collections.abc import Callable
from xml.parsers import expat

from django.utils.translation import gettext as _

from tracker.exchange.reading import MEGABYTE, UnreadableFile
from tracker.web.nesting import MAX_NESTING, too_deep_message

Attributes = dict[str, str]

_CHUNK = 256 * 1024
_LONGEST_TAG = 2 * MEGABYTE
_MOST_NAMES = 10_000


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        return self.setdefault(tag, tag.rpartition(":")[2])


class XmlParser:
    """Calls the handlers, giving tags without their prefix. Damage raises `ExpatError`."""

    def __init__(
        self,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] = lambda tag: None,
        text: Callable[[str], None] | None = None,
        deepest: int = MAX_NESTING,
    ) -> None:
        local, depth = _LocalNames(), 0

        def enter(tag: str, values: Attributes) -> None:
            nonlocal depth
            if (depth := depth + 1) > deepest:
                raise UnreadableFile(too_deep_message(), "too_deep")
            start(local[tag], values)

        def leave(tag: str) -> None:
            nonlocal depth
            depth -= 1
            end(local[tag])

        self._names: dict[str, str] = {}
        self._fed = self._parsed = 0
        self._expat = expat.ParserCreate(intern=self._names)
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = _refuse_doctype
        self._expat.StartElementHandler = enter
        self._expat.EndElementHandler = leave
        self._expat.CharacterDataHandler = text
        # A newer Expat would hold back the last piece until it is told that no more will come.
        if hasattr(self._expat, "SetReparseDeferralEnabled"):
            self._expat.SetReparseDeferralEnabled(False)

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), _CHUNK):
            self._expat.Parse(chunk := data[start : start + _CHUNK])
            self._fed += len(chunk)
            self._parsed = max(self._parsed, self._expat.CurrentByteIndex)
            # Expat keeps an unfinished tag whole, and every name that it has met.
            if self._fed - self._parsed > _LONGEST_TAG:
                raise UnreadableFile(_("The XML is damaged: one of its tags is over 2 MB long."))
            if len(self._names) > _MOST_NAMES:
                raise UnreadableFile(_("The XML is damaged: it has over 10,000 kinds of tag."))

    def close(self) -> None:
        self._expat.Parse(b"", True)


def _refuse_doctype(*_declaration: object) -> None:
    raise UnreadableFile(_("The file declares XML entities, which are not read."), "entities")
