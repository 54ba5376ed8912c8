from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine import scope
from tracker.plays.admin.base import ReadOnlyAdmin
from tracker.rankings.rounding import rounded
from tracker.reviews.models import Review
from tracker.reviews.wording import seat_in_words


@admin.register(Review)
class ReviewAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "club", "engine", "made_at", "attempts", "has_failed"]
    list_filter = ["has_failed", "engine", "game__club"]
    fields = ["game", "verdicts", "engine", "made_at", "attempts", "has_failed", "retry_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        return Review.objects.select_related("game__club").defer("course").order_by("-game")

    @admin.display(description=_("club"), ordering="game__club")
    def club(self, review: Review) -> str:
        return review.game.club.name

    @admin.display(description=_("players"))
    def verdicts(self, review: Review) -> str:
        if not review.made_at or review.engine != scope.VERSION:
            return self.get_empty_value_display()
        accuracy = gettext("Accuracy")
        lines = (
            (seat_in_words(name, seat), accuracy, rounded(seat.accuracy))
            for name, seat in zip(review.game.names, review.findings.seats, strict=True)
        )
        return format_html_join("", "<p>{} {}: {}</p>", lines)
