"""The stand-by: a computer player for any seat (ruling 6). It sees only what the players see, and no die in advance."""
