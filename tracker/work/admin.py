"""The queue's own tables tell an administrator nothing; `backlog` does."""

import django_q.admin  # noqa: F401
from django.apps import apps
from django.contrib import admin

for model in apps.get_app_config("django_q").get_models():
    if admin.site.is_registered(model):
        admin.site.unregister(model)
