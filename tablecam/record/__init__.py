"""Stored games: the SQLite store, and the files that games are moved and published in. Applies no rule."""
