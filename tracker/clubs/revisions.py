"""A club's revision: the random value that everything cached about it is kept under."""

from tracker.clubs.models import Club, random_key


def renew_revision(club: Club) -> None:
    club.revision = random_key()
    Club.objects.filter(pk=club.pk).update(revision=club.revision)


def reread_revision(club: Club) -> None:
    stored = Club.objects.filter(pk=club.pk).values_list("revision", flat=True)
    club.revision = next(iter(stored.order_by()), club.revision)


def renew_all_revisions(**signal: object) -> None:
    for club in list(Club.objects.only("pk")):
        renew_revision(club)
