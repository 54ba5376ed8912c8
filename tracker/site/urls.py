from django.templatetags.static import static
from django.urls import path
from django.views.generic import RedirectView

from tracker.site.sharing import urls as sharing
from tracker.site.views import general, plays, records, reference
from tracker.web import languages

urlpatterns = [
    path("", general.home, name="home"),
    path("setup/<str:key>/", general.setup, name="setup"),
    path("language/", languages.switch, name="language"),
    path("rules/", reference.rules, name="rules"),
    path("print/", reference.print_board, name="print"),
    path("print/score-sheet/", reference.print_score_sheet, name="score-sheet"),
    path("favicon.ico", RedirectView.as_view(url=static("topout/icon.svg")), name="favicon"),
    path("healthz", general.health, name="health"),
]

club_patterns = [
    *sharing.club_patterns,
    path("plays/", plays.play_list, name="plays"),
    path("records/", records.records_page, name="records"),
    path("plays/deleted/", plays.deleted_play_list, name="deleted-plays"),
    path("plays/<int:pk>/", plays.play_page, name="play"),
]
