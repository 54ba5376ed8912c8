from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from tracker.feeds.webhooks.models import Service


class WebhookForm(forms.Form):
    """The rules are `managing`'s."""

    kind = forms.ChoiceField(
        label=_("Send to"),
        choices=[
            (Service.DISCORD, _("A Discord channel")),
            (Service.SLACK, _("A Slack channel")),
            (Service.JSON, _("A program, as JSON")),
        ],
    )
    url = forms.CharField(
        label=_("Webhook address"),
        help_text=_("A chat’s address is as good as a password, so it is never shown again."),
        widget=forms.URLInput({"autocomplete": "off", "placeholder": "https://"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # On a phone, a refusal would be out of sight below the list of webhooks.
        self.fields["url"].widget.attrs["autofocus"] = self.is_bound
