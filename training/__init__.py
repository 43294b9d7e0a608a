"""Renders pieces and trains the networks that read them. Not part of the wheel."""
