"""An import's report as JSON, which the API and the command both give."""

from rest_framework import serializers

from tracker.exchange.roles import ColumnRole


class RemarkSerializer(serializers.Serializer):
    where = serializers.CharField()
    reason = serializers.CharField()


class NewPlayerSerializer(serializers.Serializer):
    name = serializers.CharField()
    near_match = serializers.CharField(allow_null=True)


class SheetColumnSerializer(serializers.Serializer):
    reference = serializers.CharField(help_text="What to call it in an answer.")
    letter = serializers.CharField()
    heading = serializers.CharField()
    role = serializers.CharField(help_text=", ".join(ColumnRole.values))
    answered = serializers.BooleanField(source="is_answered", help_text="False if guessed.")


class SheetTableSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The worksheet's, if there are several.")
    heading_row = serializers.IntegerField(help_text="0 if there is none.")
    layout = serializers.CharField()
    ignored = serializers.ListField(child=serializers.CharField())


class QuestionSerializer(serializers.Serializer):
    topic = serializers.CharField(help_text="The field that answers it; `same_as` for a name.")
    text = serializers.CharField()
    subjects = serializers.ListField(child=serializers.CharField(), help_text="Columns, or a name.")
    options = serializers.ListField(child=serializers.CharField(), source="likely_answers")
    flags = serializers.ListField(child=serializers.CharField(), source="ways_to_answer")


class EditSerializer(serializers.Serializer):
    where = serializers.CharField()
    play = serializers.IntegerField()
    was = serializers.CharField()
    now = serializers.CharField()
    answer = serializers.CharField(help_text="`correct`, `add`, or empty if the play was left.")


class ReportSerializer(serializers.Serializer):
    id = serializers.IntegerField(
        source="record.pk", allow_null=True, help_text="Null if nothing was changed."
    )
    format = serializers.CharField()
    added = serializers.IntegerField()
    already_present = serializers.IntegerField()
    other_games = serializers.IntegerField()
    seasons = serializers.IntegerField()
    live_games = serializers.IntegerField()
    tournaments = serializers.IntegerField()
    new_players = NewPlayerSerializer(many=True)
    left_out = RemarkSerializer(many=True)
    mistakes = RemarkSerializer(many=True)
    twins = RemarkSerializer(many=True, help_text="Added, though like plays that the club has.")
    corrected = serializers.IntegerField()
    edits = EditSerializer(many=True, help_text="Rows that now differ from their plays.")
    columns = SheetColumnSerializer(many=True, help_text="How a spreadsheet was read.")
    tables = SheetTableSerializer(many=True)
    questions = QuestionSerializer(many=True)
    cut_short = serializers.BooleanField(
        source="is_cut_short", help_text="True if reading stopped at a run of mistakes."
    )
