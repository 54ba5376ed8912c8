"""QR codes, for pages and for print."""

import segno
from django.utils.safestring import SafeString, mark_safe


def qr_svg(address: str, title: str) -> SafeString:
    """An inline `<svg class="qr">` that takes the size that CSS gives it.

    It is black on white with its quiet zone in dark mode too, since some cameras read no other.
    """
    code = segno.make(address, error="m", micro=False)
    svg = code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None, title=title)
    return mark_safe(svg.replace("<svg ", '<svg role="img" ', 1))
