"""An owner's pages: the club's webhooks, and each with its deliveries."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.feeds.webhooks import managing
from tracker.feeds.webhooks.forms import WebhookForm
from tracker.feeds.webhooks.models import Service, Webhook
from tracker.web.marks import carried_out, on_repeat


@on_repeat(
    _(
        "That webhook is already added, and its secret is never shown twice. "
        "If you did not copy it, remove the webhook and add it again."
    ),
    when=lambda request: request.POST.get("kind") == Service.JSON,
)
@sensitive_post_parameters("url")
@never_cache
@club_view(Role.OWNER)
def webhook_list(request: ClubRequest, club: Club) -> HttpResponse:
    form = WebhookForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            webhook = managing.add_webhook(club, **form.cleaned_data)
            if webhook.is_chat:
                messages.success(request, _("The chat is connected. Send a test to be sure."))
                return redirect(webhook)
            page = _page_of(request, webhook, secret=webhook.secret)
            return carried_out(page, request.path)
    context = {"form": form, "webhooks": club.webhooks.all(), "limit": managing.MOST_WEBHOOKS}
    return render(request, "webhooks/list.html", context)


@club_view(Role.OWNER)
def webhook_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    return _page_of(request, get_object_or_404(club.webhooks, pk=pk))


def _page_of(request: ClubRequest, webhook: Webhook, secret: str = "") -> HttpResponse:
    context = {"webhook": webhook, "deliveries": webhook.deliveries.all(), "secret": secret}
    return render(request, "webhooks/webhook.html", context)


@club_view(Role.OWNER)
@require_POST
def send_test(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    webhook = get_object_or_404(club.webhooks, pk=pk)
    with errors_as_messages(request):
        managing.ask_for_test(webhook)
        messages.success(request, _("The test is on its way. Its outcome appears below."))
    return redirect(webhook)


@club_view(Role.OWNER)
@require_POST
def resume(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    webhook = get_object_or_404(club.webhooks, pk=pk)
    with errors_as_messages(request):
        managing.resume(webhook)
        messages.success(request, _("The webhook is on. Whatever is waiting is sent now."))
    return redirect(webhook)


@club_view(Role.OWNER)
@require_POST
def remove(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    managing.remove(get_object_or_404(club.webhooks, pk=pk))
    messages.success(request, _("The webhook is removed. Nothing more is sent to it."))
    return redirect("webhooks", club.slug)
