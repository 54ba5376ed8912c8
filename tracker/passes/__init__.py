"""The owners' side of access links: making and showing them, and reviewing what came through."""
