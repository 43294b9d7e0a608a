"""What the close-up networks say of each possible piece, held in the picture's own pixels."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera, Floats, at_height
from tablecam.vision.candidates import Candidates
from tablecam.vision.networks import BeadOutput, PyramidOutput, chance, shares, shipped
from tablecam.vision.views import CloseUps, Reduced, close_up_input

# Bounds the memory that a table full of things can take.
_BATCH = 128
_SAME_SPOT_IN = 0.2
_HOPELESS = 0.03


Output = type[BeadOutput] | type[PyramidOutput]


@dataclass(frozen=True)
class Sightings:
    """Rows of network output, with key points (n, k, 2) as pixels and the `CloseUps.bearings` (n, 2) of their views."""

    output: Output
    said: Floats
    points_px: Floats
    bearings: Floats
    marks: Floats
    """As in `Candidates`."""

    @property
    def presence(self) -> Floats:
        """The logit of there being a piece."""
        own, finders, offset = self.output.WEIGHTS
        return own * self.said[:, self.output.PRESENT] + finders * self.marks + offset

    @property
    def chances(self) -> Floats:
        return chance(self.presence)

    @property
    def colours(self) -> Floats:
        """The chance of each colour (n, colours), in the order of `Colour`."""
        return shares(self.said[:, self.output.COLOUR])

    @property
    def misses_in(self) -> Floats:
        """How far off the network expects each key point (n, k) to be, on average."""
        return np.exp(self.said[:, self.output.LOG_ERRORS])

    @property
    def middles_px(self) -> Floats:
        return self.points_px.mean(1)

    def only(self, picks: np.ndarray) -> "Sightings":
        return Sightings(self.output, self.said[picks], self.points_px[picks], self.bearings[picks], self.marks[picks])

    def distinct(self, camera: Camera) -> "Sightings":
        """Those that are not hopeless, and not on the same spot as a likelier one."""
        scales = camera.px_per_in(at_height(camera.locate(self.middles_px)))
        near = np.linalg.norm(self.middles_px[:, None] - self.middles_px, axis=-1) < _SAME_SPOT_IN * scales
        return self.only(survivors(near, self.presence) & (self.chances > _HOPELESS))


def survivors(clash: np.ndarray, merits: Floats) -> np.ndarray:
    """Which are kept (n) when each gives way to any better, kept one that it clashes (n, n) with."""
    kept = np.zeros(len(merits), bool)
    for index in np.argsort(-merits).tolist():
        kept[index] = not (clash[index] & kept).any()
    return kept


def _shown(output: Output, picture: Reduced, camera: Camera, spots: Candidates, mirrored: bool) -> Sightings:
    network, height = shipped(output.NETWORK), output.MIDDLE_HEIGHT_IN
    close_ups = CloseUps.of(camera, at_height(camera.locate(spots.pixels, height), height))
    close_ups = close_ups.mirrored() if mirrored else close_ups
    views = close_ups.cut(picture, output.SIDE_PX)
    batches = [
        network(close_up_input(views[at : at + _BATCH].astype(np.float32))) for at in range(0, len(views), _BATCH)
    ]
    said = np.concatenate([np.empty((0, output.COLUMNS)), *batches])
    offsets = said[:, output.POINTS]
    points = close_ups.pixels(offsets.reshape(len(said), offsets.shape[1] // 2, 2))
    return Sightings(output, said, points, np.stack(close_ups.bearings(camera), axis=1), spots.marks)


def look(output: Output, picture: Reduced, camera: Camera, spots: Candidates) -> Sightings:
    """Show a network a close-up of each spot, and keep what may be a piece."""
    return _shown(output, picture, camera, spots, mirrored=False).distinct(camera)


def look_again(first: Sightings, picture: Reduced, camera: Camera) -> Sightings:
    """Look once more, well centred and in a mirror, and pool the two looks."""
    second = _shown(first.output, picture, camera, Candidates(first.middles_px, first.marks), mirrored=True)
    said, classes = second.said.copy(), slice(first.output.POINTS.start)
    said[:, classes] += 0.4 * (first.said[:, classes] - said[:, classes])
    share = (second.misses_in**2 / (first.misses_in**2 + second.misses_in**2))[..., None]
    return replace(second, said=said, points_px=share * first.points_px + (1 - share) * second.points_px)
