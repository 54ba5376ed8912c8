from typing import Any

from django.http import HttpResponse
from django_filters.utils import translate_validation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from tracker.api.club_view import ClubView
from tracker.plays.models import Play
from tracker.rankings.filters import Selection
from tracker.rankings.remembering import remembered


class StatisticsView(ClubView):
    """A read that is the same for all who see the club, and so is kept until the club changes."""

    shows_ratings = True
    queryset = Play.objects.none()  # tells the schema what the filters are about
    filterset_class = Selection
    pagination_class = None

    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        body = remembered(self.club, request.build_absolute_uri(), self._render)
        return HttpResponse(body, content_type=JSONRenderer.media_type)

    def answer(self, selection: Any) -> Any:
        raise NotImplementedError

    def _render(self) -> bytes:
        selection = self.filterset_class(self.request.query_params, club=self.club)
        if not selection.is_valid():
            raise translate_validation(selection.errors)
        body: bytes = JSONRenderer().render(self.answer(selection))
        return body
