"""Nothing that a finger or a key can do raises an error that the app does not expect."""

import os
from random import Random

import pytest

from tablecam import Referee
from tests.tables import random_game

KEYS = ["enter", "escape", "tab", "spacebar", "left", "right", "u", "p", "[", "]", "1", "6", "t", "v", "-", "0"]
AVOIDED = ("Full screen", "Open it", "Read a photo", "Open photo", "Use camera", "An IP", "Invite", "Just measure")
STEPS = int(os.environ.get("MONKEY_STEPS", 150))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", 4))))
def test_random_touches(open_app, store, seed, monkeypatch):
    from tablecam_app.window import routes

    monkeypatch.setattr("webbrowser.open", lambda _: None)
    monkeypatch.setattr("tablecam.watching.sources.cameras.list_cameras", list)
    monkeypatch.setattr("tablecam_app.web.network.addresses", list)
    rng = Random(seed)
    random_game(seed, 60, store=store, real_dice=seed % 2 == 1, drawn_table=seed % 4 < 2)
    player = open_app()
    player.press("Resume")

    def anywhere():
        return complex(rng.uniform(0, 880), rng.uniform(0, 800))

    for step in range(STEPS):
        if step % 50 == 0 and not hasattr(player.shell.screen, "flow"):
            routes.play(player.shell, Referee.resume(store))
        screen, choice = player.screen, rng.random()
        buttons = [button for button in screen.buttons if not button.text.startswith(AVOIDED)]
        pieces = screen.game.landscape.pieces if hasattr(screen, "game") else ()
        if choice < 0.45 and buttons:
            player.press_part(rng.choice([each for each in buttons if each.primary or rng.random() < 0.5] or buttons))
        elif choice < 0.75 and pieces:
            at = player.on(rng.choice(rng.choice([pieces, screen.game.landscape.pyramids or pieces])).id)
            if screen.board.collide_point(at.real, at.imag):
                player.drag(at, anywhere()) if rng.random() < 0.15 else player.touch(at)
        elif choice < 0.9 and hasattr(screen, "board"):
            player.drag(anywhere(), anywhere()) if rng.random() < 0.3 else player.touch(anywhere())
        else:
            player.key(rng.choice(KEYS))
    if hasattr(player.shell.screen, "flow"):
        referee = player.shell.screen.flow.referee
        assert Referee.resume(store, referee.number).game == referee.game
    assert len(store.load(1).entries) > 60
