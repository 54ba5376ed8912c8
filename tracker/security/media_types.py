"""Drop the parameters of a media type that name an encoding. Topout reads everything as UTF-8.

Django crashes on some of them, such as `charset=hex`, and before any middleware could answer.
"""

import re
from collections.abc import Callable
from typing import Any

Application = Callable[[dict[str, Any], Any], Any]

_ENCODING_PARAMETER = re.compile(r";(?:\s*charset\s*=|[^;=]*\*)[^;,]*", re.IGNORECASE)


def ignoring_encodings(application: Application) -> Application:
    def tidied(environ: dict[str, Any], start_response: Any) -> Any:
        for header in ("CONTENT_TYPE", "HTTP_ACCEPT"):
            if header in environ:
                environ[header] = _ENCODING_PARAMETER.sub("", environ[header])
        return application(environ, start_response)

    return tidied
