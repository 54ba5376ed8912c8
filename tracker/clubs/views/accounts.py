"""Getting an account, and looking after it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.clubs import invitations
from tracker.clubs.access import Access, UserRequest
from tracker.clubs.forms import AccountForm, TokenForm
from tracker.clubs.locking import holds_names
from tracker.clubs.logging_in import ChangePasswordForm, LoginForm, with_throttled_status
from tracker.clubs.submitting import errors_as_messages, posted
from tracker.clubs.tokens import issue_token
from tracker.web.marks import carried_out, on_repeat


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


class SetPasswordView(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "clubs/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is set, and you are logged in.")
    post_reset_login = True


@holds_names
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        raise Http404
    form = AccountForm(posted(request))
    if form.is_valid():
        login(request, form.save())
        messages.success(request, _("Your account is ready."))
        return redirect("home")
    return render(request, "clubs/sign_up.html", {"form": form})


@never_cache
@holds_names
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invitations.find(key, lock=request.method == "POST")
    if not invitation:
        return render(request, "clubs/join.html", status=404)
    form, user = AccountForm(posted(request)), request.user
    if request.method == "POST" and (user.is_authenticated or form.is_valid()):
        if not user.is_authenticated:
            login(request, user := form.save())
        with errors_as_messages(request):
            invitations.accept(invitation, user)
            return _welcome(request, Access(invitation.club, user))
        return redirect(invitation)
    context = {
        "invitation": invitation,
        "form": form,
        "player": invitations.player_handed_over(invitation),
        "is_member": Access(invitation.club, user).is_member,
    }
    return render(request, "clubs/join.html", context)


def _welcome(request: HttpRequest, access: Access) -> HttpResponse:
    club, player = access.club, access.player
    message = _("Welcome to %(club)s. You are %(name)s.") if player else _("Welcome to %(club)s.")
    messages.success(request, message % {"club": club, "name": player})
    if not player and club.players.active().filter(user=None).exists():
        return redirect("which-player", club.slug)
    return redirect(club)


@on_repeat(
    _(
        "That token is already made, and is never shown twice. "
        "If you did not copy it, revoke it and create another."
    )
)
@never_cache
@login_required
def account(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.user, posted(request)), None
    if form.is_valid():
        form, secret = TokenForm(request.user), issue_token(request.user, **form.cleaned_data)
    memberships = request.user.memberships.select_related("club").order_by("club__sort_key")
    players = {player.club_id: player for player in request.user.players.all()}
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.select_related("club").order_by("-id"),
        "memberships": [(one, players.get(one.club_id)) for one in memberships],
    }
    page = render(request, "clubs/account.html", context)
    return carried_out(page, reverse("account")) if secret else page


@require_POST
@login_required
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")
