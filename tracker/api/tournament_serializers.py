"""A tournament's JSON. These check types only; the rules are `tracker.tournaments`'."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.variants import MAX_PLAYERS, MIN_PLAYERS, VARIANTS
from tracker.api.parsing import StrictSerializer
from tracker.plays.drafts import SeatDraft
from tracker.tournaments.entries import check_count
from tracker.tournaments.models import MAX_ENTRANTS, MAX_ROUNDS, Attendance, Format
from tracker.tournaments.progress import Progress, Stage


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class EntrantField(serializers.Field):
    default_error_messages = {"invalid": "Give a name or a player's id."}

    def to_internal_value(self, data: Any) -> SeatDraft:
        if isinstance(data, bool) or not isinstance(data, str | int):
            self.fail("invalid")
        return SeatDraft(data) if isinstance(data, str) else SeatDraft(player=data)


class TournamentSettingsSerializer(StrictSerializer):
    name = serializers.CharField()
    format = serializers.ChoiceField(Format.values, required=False, help_text="Default: points.")
    rounds = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text=f"1 to {MAX_ROUNDS}, not counting a final. A knockout ignores it.",
    )
    table_size = serializers.IntegerField(
        required=False,
        min_value=MIN_PLAYERS,
        max_value=MAX_PLAYERS,
        help_text="Default: the most that the variant seats.",
    )
    variant = serializers.ChoiceField(list(VARIANTS), source="variant_id", required=False)
    final = serializers.BooleanField(
        required=False, help_text="Whether a points tournament ends in a table of the best."
    )


class NewTournamentSerializer(TournamentSettingsSerializer):
    entrants = serializers.ListField(
        child=EntrantField(),
        required=False,
        help_text=f"Up to {MAX_ENTRANTS} names or ids. A new name adds a player.",
    )

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("entrants"), list):
            check_count(len(data["entrants"]))  # before any of them is read
        return super().to_internal_value(data)


class TablePlayerSerializer(serializers.Serializer):
    player = serializers.IntegerField(source="pk")
    name = serializers.CharField()


class EntrantSerializer(serializers.Serializer):
    player = serializers.IntegerField(source="player_id")
    name = serializers.CharField(source="player.name")
    status = serializers.ChoiceField(Attendance.values)


class ChangedTableSerializer(serializers.Serializer):
    table = serializers.IntegerField(source="table.pk")
    round = serializers.IntegerField(source="table.round")
    detail = serializers.CharField(source="warning")


class TournamentSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="tournament.pk")
    uuid = serializers.UUIDField(source="tournament.uuid")
    name = serializers.CharField(source="tournament.name")
    format = serializers.ChoiceField(Format.values, source="tournament.format")
    rounds = serializers.IntegerField(
        source="planned_rounds", help_text="For a knockout, as many as it now looks like taking."
    )
    table_size = serializers.IntegerField(source="tournament.table_size")
    variant = serializers.ChoiceField(list(VARIANTS), source="tournament.variant_id")
    final = serializers.BooleanField(source="tournament.final")
    status = serializers.ChoiceField(Stage.values, source="stage")
    rounds_seated = serializers.SerializerMethodField(help_text="With the final, if it is.")
    entrants = EntrantSerializer(many=True)
    champions = TablePlayerSerializer(many=True, help_text="Empty until it is finished.")
    warnings = serializers.SerializerMethodField(
        help_text="Results that changed after the next round was seated. Empty but for owners."
    )

    def get_rounds_seated(self, progress: Progress) -> int:
        return len(progress.rounds)

    @extend_schema_field(ChangedTableSerializer(many=True))
    def get_warnings(self, progress: Progress) -> Any:
        changed = progress.changed if self.context["access"].is_owner else []
        return ChangedTableSerializer(changed, many=True).data


class TableSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="table.pk", help_text="What a play's `table` holds.")
    number = serializers.IntegerField(source="table.number")
    players = TablePlayerSerializer(many=True, help_text="In turn order.")
    play = serializers.IntegerField(source="play.pk", allow_null=True)


class RoundSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    final = serializers.BooleanField(source="is_final")
    tables = TableSerializer(source="games", many=True)
    byes = TablePlayerSerializer(many=True)


class TournamentStandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField(source="score.rank")
    player = serializers.IntegerField(source="score.player")
    name = serializers.CharField(source="entrant.player.name")
    points = serializers.FloatField(source="score.points")
    wins = serializers.IntegerField(source="score.wins", help_text="The first tie-break.")
    opponents_points = serializers.FloatField(
        source="score.opponents_points", help_text="The second: the sum over everyone met."
    )
    columns_claimed = serializers.IntegerField(
        source="score.columns_claimed", help_text="The third. An unknown count adds nothing."
    )
    plays = serializers.IntegerField(source="score.plays")
    last_round = serializers.IntegerField(
        source="score.last_round", help_text="The latest with a seat. It ranks a knockout."
    )
    final_place = serializers.IntegerField(
        source="score.final_place", allow_null=True, help_text="It comes before points."
    )
    status = serializers.ChoiceField(Attendance.values, source="entrant.status")


class EntrantIdSerializer(StrictSerializer):
    player = serializers.IntegerField()


class EntrySerializer(StrictSerializer):
    player = serializers.IntegerField(required=False)
    name = serializers.CharField(required=False, help_text="A new name adds a player.")


class SwapSerializer(EntrantIdSerializer):
    other = serializers.IntegerField()


class UnseatSerializer(EntrantIdSerializer):
    table = serializers.IntegerField()


class DismissSerializer(StrictSerializer):
    tables = serializers.ListField(child=serializers.IntegerField(), help_text="From `warnings`.")
