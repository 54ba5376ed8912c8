from django.urls import path

from tracker.rankings import views

club_patterns = [
    path("", views.leaderboard_page, name="leaderboard"),
    path("players/<int:pk>/", views.player_page, name="player"),
]
