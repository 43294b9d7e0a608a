"""Stored games as something to read: each one's bulletin, and the standings over them all."""
