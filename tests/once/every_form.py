"""How to reach each form and fill it in. `test_every_form` fails if one is missing."""

from dataclasses import dataclass, field
from io import BytesIO
from types import SimpleNamespace

from django.contrib.auth.models import Group, User

from tests.factories import PASSWORD, log, make_season, make_user, player, start_live
from tests.feeds.webhooks.stopped import stopped_webhook
from tests.once.browsing import form_on
from tests.practice.table import start as start_practice
from tests.tournaments.running import first_table, make_tournament, play_round
from tracker.clubs import invitations, links
from tracker.clubs.access_links import issue_link, issue_table_links
from tracker.clubs.tokens import issue_token
from tracker.exchange.importing import running
from tracker.exchange.importing.report import Choices
from tracker.exchange.reading import Source
from tracker.plays import players, recording

CLUB = "/c/crag"
SHEET = b"Date,Winner,Players\n2025-02-01,Ada,Ben\n"
NEW_PASSWORD = "four dice and a board"
ACCOUNT = {"username": "nina", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
PASSWORDS = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
LOGIN = {"username": "olive", "password": PASSWORD}
SEASON = {"name": "Summer", "starts_on": "2025-06-01", "ends_on": "2025-08-31"}
CUP = {"name": "Shield", "rounds": "2", "names": "Gus\nHal"}
SEATS = {"seat0-name": "Ada", "seat1-name": "Ben"}


def furnish(club, owner):
    """What the pages and fields below refer to in braces."""
    member = make_user("max", club)
    issue_token(owner)
    plays = [log(club, "Ada", "Ben", by=owner) for _ in range(4)]
    recording.delete_play(plays[0], owner)
    running.import_file(club, Source(BytesIO(SHEET)), Choices(), owner, "old.csv")
    seated = first_table(club, ["Gus", "Hal", "Ivy"])
    stray = log(club, "Gus", "Hal", "Ivy", on=club.today())
    changed = make_tournament(club, ["Gus", "Hal"])
    earlier, _later = play_round(changed), play_round(changed)
    recording.delete_play(earlier.tables[0].play, owner)
    return SimpleNamespace(
        cup=make_tournament(club, ["Gus", "Hal"]).pk,
        seated=seated.table.tournament_id,
        changed=changed.pk,
        table=seated.table.pk,
        stray=stray.pk,
        gus=player(club, "Gus").pk,
        hal=player(club, "Hal").pk,
        club=club.pk,
        member=member.pk,
        link=issue_link(club, owner, "log").link.pk,
        printed=issue_table_links(club, owner, {1: "Table 1"}) and club.today(),
        group=Group.objects.create(name="Scorers").pk,
        token=owner.tokens.get().pk,
        join=club.invitations.create().get_absolute_url(),
        rejoin=invitations.invite_again(member.memberships.get(), owner).get_absolute_url(),
        reset=links.password_path(member),
        setup=links.setup_path(),
        deleted=plays[0].pk,
        play=plays[2].pk,
        ada=player(club, "Ada").pk,
        typo=players.add_player(club, owner, name="Typo").pk,
        season=make_season(club).pk,
        game=start_live(club).pk,
        webhook=stopped_webhook(club).pk,
        practice=start_practice(owner).pk,
        upload=club.uploads.create(file_name="new.csv", content=SHEET.replace(b"02", b"01")).pk,
    )


@dataclass
class Case:
    route: str
    page: str
    fields: dict = field(default_factory=dict)
    anonymous: bool = False
    ends_as: str = "olive"
    address: str = ""
    """For a route that no page has a form for, which borrows the page's own."""
    then: dict | None = None
    """What to add to the form on the page that asks for confirmation."""
    says_so: bool = True
    """False where the next page itself shows that it worked."""
    needs_first_reply: bool = False
    """Django renews the session here. Nobody is logged in again without their own password."""

    def __str__(self):
        return "-".join([self.route, *filter(None, [self.fields.get("action")])])

    def prepare(self, browser, things):
        def resolved(value):
            if isinstance(value, list):
                return [resolved(one) for one in value]
            return value.format_map(vars(things)) if isinstance(value, str) else value

        if self.route != "setup":
            User.objects.filter(username="olive").update(is_staff=True, is_superuser=True)
        if not self.anonymous:
            browser.force_login(User.objects.get(username="olive"))
        form = browser.open(resolved(self.page), None if self.address else self.route)
        form.address = resolved(self.address) or form.address
        form = form.filled(**{name: resolved(value) for name, value in self.fields.items()})
        if self.then is not None:
            form = form_on(browser.send(form), self.route).filled(**self.then)
        return form


def _in_admin(model, existing, *, add=None, change=None, actions=None):
    route, page = f"admin:{model.replace('/', '_')}", f"/admin/{model}"
    if add:
        yield Case(f"{route}_add", f"{page}/add/", add)
    if change:
        yield Case(f"{route}_change", f"{page}/{existing}/change/", change)
    yield Case(f"{route}_delete", f"{page}/{existing}/delete/")
    for action, chosen in {"delete_selected": [existing], **(actions or {})}.items():
        yield Case(
            f"{route}_changelist",
            f"{page}/?state=deleted" if action == "restore" else f"{page}/",
            {"action": action, "index": "0", "_selected_action": chosen},
            then={} if action in ("delete_selected", "anonymise", "merge") else None,
        )


CASES = [
    Case("login", "/login/?next=/account/", LOGIN, anonymous=True, says_so=False),
    Case("logout", "/", ends_as="", says_so=False),
    Case("sign-up", "/signup/", ACCOUNT, anonymous=True, ends_as="nina"),
    Case("setup", "{setup}", ACCOUNT, anonymous=True, ends_as="nina"),
    Case("join", "{join}", ACCOUNT, anonymous=True, ends_as="nina"),
    Case("join", "{join}"),
    Case("join", "{rejoin}", ACCOUNT, anonymous=True, ends_as="nina"),
    Case("set-password", "{reset}", PASSWORDS, anonymous=True, ends_as="max"),
    Case("change-password", "/account/password/", {"old_password": PASSWORD, **PASSWORDS}),
    Case("account", "/account/", {"label": "Script"}, says_so=False),
    Case("revoke-token", "/account/"),
    Case("new-club", "/clubs/new/", {"name": "Cellar"}),
    Case("club-settings", f"{CLUB}/settings/", {"name": "Cliff"}),
    Case("delete-club", f"{CLUB}/delete/", {"name": "Crag"}),
    Case("invite", f"{CLUB}/settings/"),
    Case("revoke-invitation", f"{CLUB}/settings/"),
    Case("links", f"{CLUB}/links/", {"label": "Class 7b"}),
    Case("link", CLUB + "/links/{link}/", {"revoke": ""}),
    Case("slips-of-a-day", CLUB + "/links/slips/{printed}/", {"revoke": ""}),
    Case("paste-class-list", f"{CLUB}/players/paste/", {"names": "Cy"}, then={"confirmed": ""}),
    Case("change-role", f"{CLUB}/settings/", {"role": "owner"}),
    Case("remove-member", f"{CLUB}/settings/"),
    Case("reinvite-member", f"{CLUB}/settings/"),
    Case("seasons", f"{CLUB}/seasons/", SEASON),
    Case("edit-season", CLUB + "/seasons/{season}/edit/", SEASON),
    Case("delete-season", CLUB + "/seasons/{season}/edit/"),
    Case("log-play", f"{CLUB}/plays/new/", {**SEATS, "seat0-winner": "on"}, says_so=False),
    Case("edit-play", CLUB + "/plays/{play}/edit/", {"notes": "Close"}),
    Case("delete-play", CLUB + "/plays/{play}/"),
    Case("restore-play", CLUB + "/plays/{deleted}/"),
    Case("move-play", CLUB + "/plays/{play}/", {"earlier": ""}),
    Case("players", f"{CLUB}/players/", {"name": "Cy"}),
    Case("edit-player", CLUB + "/players/{ada}/edit/", {"name": "Adah"}),
    Case("claim-player", CLUB + "/players/{ada}/"),
    Case("unclaim-player", f"{CLUB}/players/", address=CLUB + "/players/{ada}/unclaim/"),
    Case("merge-player", CLUB + "/players/{typo}/edit/", {"into": "{ada}"}),
    Case("anonymise-player", CLUB + "/players/{ada}/anonymise/"),
    Case("delete-player", CLUB + "/players/{typo}/edit/"),
    Case("live", f"{CLUB}/live/", SEATS, says_so=False),
    Case("live-tap", CLUB + "/live/{game}/", {"dice": "1111"}, says_so=False),
    Case("live-display", CLUB + "/live/{game}/", {"hide_odds": "on"}),
    Case("live-seats", CLUB + "/live/{game}/", {"seats": "1"}),
    Case(
        "live-finish", CLUB + "/live/{game}/finish/", {"seat0-columns_claimed": "3"}, says_so=False
    ),
    Case("live-abandon", CLUB + "/live/{game}/abandon/"),
    Case("practice", "/practice/", says_so=False),
    Case("practice-tap", "/practice/{practice}/", says_so=False),
    Case("practice-coach", "/practice/{practice}/"),
    Case("practice-delete", "/practice/{practice}/delete/"),
    Case("new-tournament", f"{CLUB}/tournaments/new/", CUP),
    Case("edit-tournament", CLUB + "/tournaments/{cup}/edit/", {"name": "Shield"}),
    Case("delete-tournament", CLUB + "/tournaments/{cup}/delete/"),
    Case("tournament-entrants", CLUB + "/tournaments/{cup}/players/", {"names": "Ivy"}),
    Case("tournament-attendance", CLUB + "/tournaments/{cup}/players/", {"absent": "{gus}"}),
    Case("tournament-seat", CLUB + "/tournaments/{cup}/", {"round": "1"}),
    Case("tournament-take-back", CLUB + "/tournaments/{seated}/", {"round": "1"}),
    Case(
        "tournament-swap",
        CLUB + "/tournaments/{seated}/swap/",
        {"player": "{gus}", "other": "{hal}"},
    ),
    Case("tournament-slips", CLUB + "/tournaments/{seated}/", says_so=False),
    Case("tournament-dismiss", CLUB + "/tournaments/{changed}/"),
    Case("table-result", CLUB + "/tables/{table}/result/", {"seat0-winner": "on"}, says_so=False),
    Case("table-live", CLUB + "/tables/{table}/", says_so=False),
    Case("table-accept", CLUB + "/tables/{table}/", {"play": "{stray}"}),
    Case("table-unseat", CLUB + "/tables/{table}/", {"player": "{gus}"}),
    Case("files", f"{CLUB}/import/", {"file": SHEET}, says_so=False),
    Case("preview-upload", CLUB + "/import/preview/{upload}/"),
    Case("undo-import", f"{CLUB}/import/"),
    Case("webhooks", f"{CLUB}/webhooks/", {"kind": "slack", "url": "https://chat.invalid/"}),
    Case("test-webhook", CLUB + "/webhooks/{webhook}/"),
    Case("resume-webhook", CLUB + "/webhooks/{webhook}/"),
    Case("remove-webhook", CLUB + "/webhooks/{webhook}/"),
    Case("admin:login", "/admin/", LOGIN, anonymous=True, says_so=False),
    Case("admin:logout", "/admin/", ends_as="", says_so=False),
    Case(
        "admin:auth_user_password_change",
        "/admin/auth/user/{member}/password/",
        {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD},
        needs_first_reply=True,
    ),
    Case("admin:auth_user_password_link", "/admin/auth/user/{member}/reset-link/", says_so=False),
    Case(
        "admin:auth_user_changelist",
        "/admin/auth/user/",
        {"action": "make_password_links", "index": "0", "_selected_action": ["{member}"]},
        says_so=False,
    ),
    *_in_admin("auth/user", "{member}", add=ACCOUNT, change={"username": "maxi"}),
    *_in_admin("auth/group", "{group}", add={"name": "Judges"}, change={"name": "Judges"}),
    Case(
        "admin:clubs_accesslink_add",
        "/admin/clubs/accesslink/add/",
        {"club": "{club}", "access": "log"},
        says_so=False,
    ),
    *(
        Case(
            "admin:clubs_accesslink_changelist",
            "/admin/clubs/accesslink/",
            {"action": action, "index": "0", "_selected_action": ["{link}"]},
            then={},
        )
        for action in ("revoke", "withdraw")
    ),
    *_in_admin("clubs/token", "{token}"),
    *_in_admin("practice/practicegame", "{practice}"),
    *_in_admin("webhooks/webhook", "{webhook}", actions={"resume_webhooks": ["{webhook}"]}),
    *_in_admin(
        "clubs/club",
        "{club}",
        add={"name": "Cellar", "slug": "cellar", "memberships-0-user": "{member}"},
        change={"name": "Cliff", "memberships-1-role": "owner"},
    ),
    *_in_admin(
        "clubs/player",
        "{typo}",
        add={"club": "{club}", "name": "Cy"},
        change={"name": "Cy"},
        actions={"anonymise": ["{ada}"], "merge": ["{ada}", "{typo}"]},
    ),
    *_in_admin(
        "tournaments/tournament",
        "{cup}",
        add={"club": "{club}", **CUP},
        change={"name": "Shield"},
        actions={"seat_next_round": ["{cup}"], "take_back_round": ["{seated}"]},
    ),
    *_in_admin("rankings/season", "{season}", add={"club": "{club}", **SEASON}, change=SEASON),
    *_in_admin(
        "plays/play",
        "{play}",
        add={
            "club": "{club}",
            "variant": "standard",
            "seats-0-name": "Ada",
            "seats-0-winner": "on",
            "seats-1-name": "Ben",
        },
        change={"notes": "Close"},
        actions={"restore": ["{deleted}"], "move_earlier": ["{play}"], "move_later": ["{play}"]},
    ),
]

# Posted to ask a question, or to set a cookie.
WRITE_NOTHING = {"preview-places", "language"}
