from django.urls import path

from tracker.plays.views import actions, class_list, entry, players
from tracker.web.marks import repeatable

club_patterns = [
    path("plays/new/", entry.log_play, name="log-play"),
    path("plays/preview/", repeatable(entry.preview_places), name="preview-places"),
    path("plays/<int:pk>/edit/", entry.edit_play, name="edit-play"),
    path("plays/<int:pk>/delete/", actions.delete_play, name="delete-play"),
    path("plays/<int:pk>/restore/", actions.restore_play, name="restore-play"),
    path("plays/<int:pk>/move/", actions.move_play, name="move-play"),
    path("players/", players.player_list, name="players"),
    path("players/paste/", class_list.paste_class_list, name="paste-class-list"),
    path("players/<int:pk>/edit/", players.edit_player, name="edit-player"),
    path("players/<int:pk>/claim/", players.claim_player, name="claim-player"),
    path("players/<int:pk>/unclaim/", players.unclaim_player, name="unclaim-player"),
    path("players/<int:pk>/merge/", players.merge_player, name="merge-player"),
    path("players/<int:pk>/anonymise/", players.anonymise_player, name="anonymise-player"),
    path("players/<int:pk>/delete/", players.delete_player, name="delete-player"),
]
