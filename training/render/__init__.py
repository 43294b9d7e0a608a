"""Seeded pictures of small patches of table, with their truth."""
