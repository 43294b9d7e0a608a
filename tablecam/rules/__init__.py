"""The game's rules, as pure functions of a landscape. Numbers in brackets are those of docs/rulings.md."""
