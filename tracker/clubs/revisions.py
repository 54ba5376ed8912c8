"""A club's revision: the random value that everything cached about it is kept under."""

from tracker.clubs.models import Club, random_key


def renew_revision(club: Club) -> None:
    club.revision = random_key()
    Club.objects.filter(pk=club.pk).update(revision=club.revision)


def renew_all_revisions(**signal: object) -> None:
    for club in list(Club.objects.only("pk")):
        renew_revision(club)
