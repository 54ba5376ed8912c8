"""Seating and scoring a tournament. Players are numbers, and every lot is drawn from a seed."""
