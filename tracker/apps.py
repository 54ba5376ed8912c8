from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "tracker.admin_site.AdminSite"
