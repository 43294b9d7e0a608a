"""Picture in, reading out. Knows no rules."""
