"""A play's JSON. These check types only; the rules are `tracker.plays.checking`'s."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers

from games.variants import VARIANTS
from tracker.api.parsing import StrictSerializer
from tracker.clubs.revisions import reread_revision
from tracker.plays.drafts import FACTS, PlayDraft, SeatDraft
from tracker.plays.models import Action, Kind, Play
from tracker.plays.privacy import for_strangers
from tracker.rankings.rating.updating import catch_up, is_unrated
from tracker.rankings.statistics.rated_plays import with_rated_seats

_LONGEST_LIST = 50  # far past any valid play; it keeps the refusal of a huge one short


def _number(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, allow_null=True, **options)


class SeatSerializer(StrictSerializer):
    never_null_in_replies = ("player", "place")

    player = _number(source="player_id", help_text="The player's id, in place of a name.")
    name = serializers.CharField(
        source="player.name",
        required=False,
        allow_blank=True,
        help_text="A new name adds a player.",
    )
    guest = serializers.BooleanField(source="player.is_guest", required=False)
    winner = serializers.BooleanField(required=False)
    place = _number()
    columns_claimed = _number(help_text="Null when unknown.")
    columns = serializers.ListField(
        child=serializers.IntegerField(), required=False, allow_null=True, max_length=_LONGEST_LIST
    )
    turn_order = _number(help_text="1 for whoever started.")
    win_chance = serializers.FloatField(
        read_only=True, help_text="As predicted before the play. In a friendly, an even share."
    )
    rating_change = serializers.FloatField(read_only=True, help_text="0 in a friendly.")

    def validate(self, attrs: dict[str, Any]) -> SeatDraft:
        person = attrs.pop("player", {})
        number = attrs.pop("player_id", None)
        return SeatDraft(person.get("name", ""), number, person.get("is_guest", False), **attrs)


class PlaySerializer(StrictSerializer):
    not_in_every_reply: tuple[str, ...] = ("location", "notes")

    id = serializers.IntegerField(read_only=True)
    uuid = serializers.UUIDField(read_only=True)
    version = serializers.IntegerField(required=False, help_text="PUT needs the current one.")
    played_on = serializers.DateField(required=False, help_text="Default: today, at the club.")
    position = serializers.IntegerField(read_only=True, help_text="Orders the plays of one day.")
    variant = serializers.ChoiceField(list(VARIANTS), source="variant_id", required=False)
    location = serializers.CharField(required=False, allow_blank=True, help_text="For members.")
    notes = serializers.CharField(required=False, allow_blank=True, help_text="For members.")
    rated = serializers.BooleanField(
        required=False, help_text="False for a friendly: listed, but never counted."
    )
    table = _number(help_text="The id of the tournament table that it settles.")
    places_assigned = serializers.BooleanField(
        required=False, help_text="When false, any places sent are ignored and derived anew."
    )
    players = SeatSerializer(source="seats", many=True, max_length=_LONGEST_LIST)  # type: ignore[call-arg]

    def to_representation(self, play: Play) -> dict[str, Any]:
        is_unseen = any(getattr(seat, "win_chance", 0) is None for seat in play.seats.all())
        if (play.rated and is_unseen) or is_unrated(play):
            catch_up(play.club)  # it came with a long change that is still being rated
            reread_revision(play.club)
            play = with_rated_seats(Play.objects.filter(pk=play.pk)).first() or play
        data: dict[str, Any] = super().to_representation(play)
        for seat in [] if play.rated else data["players"]:  # programs count on numbers here
            seat.update(win_chance=1 / play.player_count, rating_change=0.0)
        return data if self.context["access"].is_member else for_strangers(Kind.PLAY, data)

    def draft(self, base: PlayDraft) -> PlayDraft:
        """The base, with whatever was sent in place of its values."""
        sent = self.validated_data
        seats = sent.get("seats", base.players)
        if sent.get("places_assigned") is False:
            seats = [replace(seat, place=None) for seat in seats]
        facts = {name: sent[one.attname] for name, one in FACTS.items() if one.attname in sent}
        return replace(base, players=seats, **facts)


class RestoredPlaySerializer(PlaySerializer):
    not_in_every_reply = ("notice",)

    notice = serializers.CharField(required=False, help_text="What differs from before, if any.")


class VersionSerializer(StrictSerializer):
    version = serializers.IntegerField(required=False)


class MoveSerializer(VersionSerializer):
    direction = serializers.ChoiceField(["earlier", "later"])


class ChangeSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.values)
    id = serializers.IntegerField(source="object_id")
    action = serializers.ChoiceField(Action.values)
    at = serializers.DateTimeField()
    user = serializers.CharField(allow_null=True)
    # Only history sets `named_link`, so no feed can tell a stranger of a link.
    link = serializers.IntegerField(
        source="named_link.pk",
        required=False,
        help_text="In a play's history, the access link that it came through, if any.",
    )
    link_label = serializers.CharField(source="named_link.label", required=False)
    content = serializers.DictField(allow_null=True, help_text="The whole of what changed.")
