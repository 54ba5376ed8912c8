"""What a column of a spreadsheet can stand for."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class ColumnRole(models.TextChoices):
    """What the cells hold refines a role: a winner may be a name, or a tick beside one."""

    DATE = "date", _("Date")
    PLAY = "play", _("Play number")
    PLAYER = "player", _("A player")
    PLAYERS = "players", _("List of players")
    WINNER = "winner", _("Winner")
    LOSER = "loser", _("Loser")
    OPPONENT = "opponent", _("Opponent")
    PERSON = "person", _("A person")
    COUNT = "count", _("Column count")
    LOSER_COUNT = "loser-count", _("Loser’s count")
    RESULT = "result", _("Result (3:1, W)")
    TALLY = "tally", _("Running tally")
    WINS = "wins", _("Wins that day")
    POINTS = "points", _("Points to win")
    COLUMNS = "columns", _("Which columns")
    PLACE = "place", _("Place")
    TURN = "turn-order", _("Turn order")
    VARIANT = "variant", _("Variant")
    LOCATION = "location", _("Location")
    NOTES = "notes", _("Notes")
    GAME = "game", _("Game’s title")
    TIME = "time", _("Time of day")
    MONTH = "month", _("Month")
    YEAR = "year", _("Year")
    GUEST = "guest", _("Is a guest")
    RETIRED = "retired", _("Is retired")
    RATED = "rated", _("Is rated")
    FRIENDLY = "friendly", _("Is a friendly")
    UUID = "uuid", _("Topout’s id")
    IGNORE = "ignore", _("Ignored")
