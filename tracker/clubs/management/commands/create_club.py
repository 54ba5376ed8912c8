from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from tracker.clubs.links import absolute, password_path
from tracker.clubs.management.base import TopoutCommand
from tracker.clubs.membership import found_club
from tracker.clubs.models import Club


class Command(TopoutCommand):
    help = "Create a club, and its owner's account if that is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the short name in the club's address")
        parser.add_argument("--owner", required=True, metavar="USERNAME")
        parser.add_argument("--name", help="default: the slug")
        parser.add_argument("--timezone", default="UTC", metavar="TZ", help="such as Europe/Lisbon")
        parser.add_argument("--public", action="store_true", help="let anyone read the results")

    def handle(self, *, slug: str, owner: str, **options: Any) -> None:
        club = Club(
            slug=slug,
            name=options["name"] or slug,
            timezone=options["timezone"],
            is_public=options["public"],
        )
        with transaction.atomic():
            user = User.objects.filter(username__iexact=owner).first() or _new_account(owner)
            found_club(club, user)
        self.stdout.write(f"Created {club}: {absolute(club.get_absolute_url())}")
        if not user.has_usable_password():
            self.stdout.write(f"{user} sets a password here, once: {absolute(password_path(user))}")


def _new_account(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    return user
