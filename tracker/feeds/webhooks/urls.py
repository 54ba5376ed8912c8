from django.urls import path

from tracker.feeds.webhooks import views

club_patterns = [
    path("webhooks/", views.webhook_list, name="webhooks"),
    path("webhooks/<int:pk>/", views.webhook_page, name="webhook"),
    path("webhooks/<int:pk>/test/", views.send_test, name="test-webhook"),
    path("webhooks/<int:pk>/resume/", views.resume, name="resume-webhook"),
    path("webhooks/<int:pk>/remove/", views.remove, name="remove-webhook"),
]
