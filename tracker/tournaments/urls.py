from django.urls import path

from tracker.tournaments.views import following, organising, reporting, seating

ONE = "tournaments/<int:pk>/"

club_patterns = [
    path("tournaments/", following.tournament_list, name="tournaments"),
    path("tournaments/new/", organising.new_tournament, name="new-tournament"),
    path(ONE, following.tournament_page, name="tournament"),
    path(f"{ONE}tv/", following.tv_page, name="tournament-tv"),
    path(f"{ONE}edit/", organising.edit_tournament, name="edit-tournament"),
    path(f"{ONE}delete/", organising.delete_tournament, name="delete-tournament"),
    path(f"{ONE}players/", organising.entrant_list, name="tournament-entrants"),
    path(f"{ONE}attendance/", organising.set_attendance, name="tournament-attendance"),
    path(f"{ONE}seat/", seating.seat_round, name="tournament-seat"),
    path(f"{ONE}take-back/", seating.take_back_round, name="tournament-take-back"),
    path(f"{ONE}swap/", seating.swap_seats, name="tournament-swap"),
    path(f"{ONE}dismiss/", seating.dismiss_warnings, name="tournament-dismiss"),
    path(f"{ONE}slips/", seating.print_slips, name="tournament-slips"),
    path("tables/<int:pk>/", following.table_page, name="tournament-table"),
    path("tables/<int:pk>/result/", reporting.report_result, name="table-result"),
    path("tables/<int:pk>/accept/", reporting.accept_play, name="table-accept"),
    path("tables/<int:pk>/unseat/", seating.unseat, name="table-unseat"),
]
