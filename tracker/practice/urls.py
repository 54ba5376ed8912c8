from django.urls import path

from tracker.practice.views import lobby, review, table

urlpatterns = [
    path("practice/", lobby.lobby, name="practice"),
    path("practice/<int:pk>/", table.game_page, name="practice-game"),
    path("practice/<int:pk>/scene/", table.scene, name="practice-scene"),
    path("practice/<int:pk>/tap/", table.tap, name="practice-tap"),
    path("practice/<int:pk>/coach/", table.set_coach, name="practice-coach"),
    path("practice/<int:pk>/review/", review.review_page, name="practice-review"),
    path("practice/<int:pk>/delete/", lobby.delete, name="practice-delete"),
]
