from django.contrib.auth.views import LogoutView
from django.urls import path

from tracker.clubs.views import accounts, management, members, opening
from tracker.web.marks import repeatable

urlpatterns = [
    path("login/", repeatable(accounts.LoginView.as_view()), name="login"),
    path("logout/", repeatable(LogoutView.as_view()), name="logout"),
    path("signup/", accounts.sign_up, name="sign-up"),
    path("join/<slug:key>/", accounts.join, name="join"),
    path("pass/<slug:key>/", opening.open_link, name="open-link"),
    path(
        "reset/<slug:uidb64>/<slug:token>/", accounts.SetPasswordView.as_view(), name="set-password"
    ),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePasswordView.as_view(), name="change-password"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("clubs/new/", management.new_club, name="new-club"),
]

club_patterns = [
    path("settings/", management.club_settings, name="club-settings"),
    path("delete/", management.delete_club, name="delete-club"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<int:pk>/revoke/", members.revoke_invitation, name="revoke-invitation"),
    path("members/<int:pk>/role/", members.change_role, name="change-role"),
    path("members/<int:pk>/remove/", members.remove_member, name="remove-member"),
    path("members/<int:pk>/invite/", members.reinvite_member, name="reinvite-member"),
    path("which-player/", members.which_player, name="which-player"),
]
