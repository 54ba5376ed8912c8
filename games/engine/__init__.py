"""Winning chances, reviews of games, and opponents to practise against.

`scope` and `findings` load no NumPy, so a process that only shows stored reviews stays small.
"""
