"""A game in progress: takes players' acts and what the camera sees, and keeps the record."""
