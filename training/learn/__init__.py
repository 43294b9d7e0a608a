"""Turns rendered patches into the networks that ship."""
