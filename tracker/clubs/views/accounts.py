"""Getting an account, and looking after it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.clubs import membership
from tracker.clubs.access import UserRequest
from tracker.clubs.forms import AccountForm, TokenForm
from tracker.clubs.logging_in import ChangePasswordForm, LoginForm, with_throttled_status
from tracker.clubs.models import Invitation
from tracker.clubs.submitting import posted
from tracker.clubs.tokens import issue_token


class LoginView(auth_views.LoginView):
    template_name = "clubs/login.html"
    form_class = LoginForm

    def form_invalid(self, form: Any) -> HttpResponse:
        return with_throttled_status(super().form_invalid(form))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(open_signup=settings.OPEN_SIGNUP, **kwargs)


class ChangePasswordView(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "clubs/password.html"
    success_url = reverse_lazy("account")
    success_message = _("Your password is changed.")
    form_class = ChangePasswordForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}

    def form_invalid(self, form: Any) -> HttpResponse:
        return with_throttled_status(super().form_invalid(form))


class SetPasswordView(auth_views.PasswordResetConfirmView):
    template_name = "clubs/password.html"
    success_url = reverse_lazy("home")
    post_reset_login = True


def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        raise Http404
    form = AccountForm(posted(request))
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "clubs/sign_up.html", {"form": form})


@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = Invitation.objects.usable().filter(key=key).first()
    if not invitation:
        return render(request, "clubs/join.html", status=404)
    form = AccountForm(posted(request))
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        with transaction.atomic():
            user = request.user if request.user.is_authenticated else form.save()
            membership.join(invitation.club, user)
        login(request, user)
        messages.success(request, _("Welcome to %(club)s.") % {"club": invitation.club})
        return redirect(invitation.club)
    return render(request, "clubs/join.html", {"invitation": invitation, "form": form})


@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.user, posted(request)), None
    if form.is_valid():
        form, secret = TokenForm(request.user), issue_token(request.user, **form.cleaned_data)
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.select_related("club").order_by("-id"),
        "memberships": request.user.memberships.select_related("club").order_by("club__name"),
    }
    return render(request, "clubs/account.html", context)


@require_POST
@login_required
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")
