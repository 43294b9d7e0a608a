"""Follows a table through video or one photo after another. It knows no rules."""
