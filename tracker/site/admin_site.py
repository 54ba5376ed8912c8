"""Django's admin, with the same limits on guessing as the other pages."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from tracker.clubs.logging_in import LoginForm, with_throttled_status
from tracker.web.marks import repeatable
from tracker.work import backlog


class AdminLoginForm(LoginForm, AdminAuthenticationForm):
    pass


class AdminSite(admin.AdminSite):
    site_header = site_title = _("Topout admin")
    login_form = AdminLoginForm

    @repeatable
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return with_throttled_status(super().login(request, extra_context))

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        for delay in backlog.delays():
            messages.warning(request, f"{delay} {backlog.ADVICE}")
        return super().index(request, extra_context)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("change-password")
