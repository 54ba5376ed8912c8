"""Whom a write is credited to: an account, or a browser that holds an access link."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from tracker.clubs.models import AccessLink


@dataclass(frozen=True)
class Holder:
    """Is no account, even where the browser is logged in: that account is not the club's to see."""

    link: AccessLink
    browser: UUID

    def check_link(self) -> None:
        """Call it under the club's lock, since the link may have ended during the wait for that."""
        if not AccessLink.objects.live().filter(pk=self.link.pk).exists():
            raise PermissionDenied(
                _("Your link has ended. Ask an owner of the club for a new one.")
            )


Author = User | Holder
