from django.db.models import QuerySet
from django.http import HttpRequest

from tracker.practice.models import PracticeGame


def own_games(request: HttpRequest) -> QuerySet[PracticeGame]:
    """To anyone else, a practice game looks like one that does not exist."""
    return PracticeGame.objects.filter(account=request.user.pk or 0).select_related("account")
