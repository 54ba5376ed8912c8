from django.urls import path

from tracker.site.sharing import views

club_patterns = [
    path("picture.png", views.picture, name="leaderboard-picture"),
    path("share/", views.share_page, name="share-leaderboard"),
    path("nights/<day:day>/picture.png", views.picture, name="night-picture"),
    path("nights/<day:day>/share/", views.share_page, name="share-night"),
    path("players/<int:pk>/picture.png", views.picture, name="player-picture"),
    path("players/<int:pk>/share/", views.share_page, name="share-player"),
]
