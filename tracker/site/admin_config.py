from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "tracker.site.admin_site.AdminSite"
