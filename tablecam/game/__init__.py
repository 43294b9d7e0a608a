"""A game as a list of events, and the state that they add up to. No rule or geometry lives here."""

from . import acts as acts
