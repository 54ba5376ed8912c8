from django.urls import path, register_converter

from tracker.rankings.converters import DayConverter
from tracker.rankings.views import seasons, statistics

register_converter(DayConverter, "day")

urlpatterns = [path("ratings/", statistics.explanation, name="ratings")]

club_patterns = [
    path("", statistics.leaderboard_page, name="leaderboard"),
    path("players/<int:pk>/", statistics.player_page, name="player"),
    path("head-to-head/", statistics.head_to_head_page, name="head-to-head"),
    path("columns/", statistics.columns_page, name="columns"),
    path("nights/<day:day>/", statistics.night_page, name="night"),
    path("seasons/", seasons.season_list, name="seasons"),
    path("seasons/<int:pk>/edit/", seasons.edit_season, name="edit-season"),
    path("seasons/<int:pk>/delete/", seasons.delete_season, name="delete-season"),
]
