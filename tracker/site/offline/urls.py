from django.urls import path

from tracker.site.offline import views

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker, name="service-worker"),
    path("offline/", views.fallback, name="offline"),
    path("offline/inventory/", views.inventory, name="offline-inventory"),
]
