"""A whole game on film. `python -m training.render.game_film` renders it from the script."""

import json
from collections.abc import Iterator
from pathlib import Path

from tablecam.watching.sources import Frame, frames
from training.render.game_script import POUR, SCRIPT, SEATS, Answer, PollOf, Scene, SwayAt, begin, enter

__all__ = ["FILM", "POUR", "SCRIPT", "SEATS", "Answer", "PollOf", "SwayAt", "begin", "enter", "scenes"]

FILM = Path(__file__).with_name("game.mp4")


def scenes() -> Iterator[tuple[Scene, list[Frame]]]:
    """Each scene of the script with its frames. Its `entered` acts come before them, and its `answer` after."""
    film = frames(str(FILM))
    for scene, end_s in zip(SCRIPT, json.loads(FILM.with_suffix(".json").read_text())["scenes_end_s"], strict=True):
        shot = [next(film)]
        while shot[-1][1] < end_s - 0.15:
            shot.append(next(film))
        yield scene, shot
