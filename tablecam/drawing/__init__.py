"""Puts an overlay onto a picture."""
