"""How wrong the network's rows are, summed over the cells of a view."""

import torch
from torch import Tensor
from torch.nn import functional

from tablecam.pieces import Size
from tablecam.vision.networks import LOG_HEIGHTS, BeadOutput, Output, PyramidOutput

Losses = dict[str, Tensor]


def _class(said: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(said, targets, reduction="none")


def _of_beads(said: Tensor, targets: Tensor) -> Losses:
    sizes = slice(BeadOutput.DIAMETER, BeadOutput.HEIGHT + 1)
    return {"size": 1.5 * (said[:, sizes] - targets[:, sizes]).abs().sum(1)}


def _of_pyramids(said: Tensor, targets: Tensor) -> Losses:
    misses, standing = said - targets, targets[:, PyramidOutput.SHAPE][:, : len(Size)].sum(1)
    return {
        "shape": 0.3 * _class(said[:, PyramidOutput.SHAPE], targets[:, PyramidOutput.SHAPE]),
        "height": misses[:, PyramidOutput.LOG_HEIGHT].abs(),
        "face": 0.06 * misses[:, PyramidOutput.FACE].square().sum(1) * standing,
    }


def _of_kind(
    output: Output, said: Tensor, targets: Tensor, nearness: Tensor, placing: float, near_in: float = 0.04
) -> Losses:
    """A few hopeless pieces must not swamp the rest, so a miss of more than `near_in` counts by its logarithm."""
    said, targets, nearness = said.flatten(0, -2), targets.flatten(0, -2), nearness.flatten(0, -2)
    present, per_cell = targets[:, output.PRESENT], 1 if output is BeadOutput else 0.6
    # A cell at the rim of a piece may say either.
    rim = 1 - 0.7 * ((present > 0) & (present < 1))
    presence = functional.binary_cross_entropy_with_logits(said[:, output.PRESENT], present, rim, reduction="sum")
    votes = torch.maximum(nearness, 0.5 * present[:, None]).sqrt() * per_cell**3
    misses = ((said - targets)[:, output.POINTS].unflatten(1, (-1, 2)).square().sum(-1) + 9e-6).sqrt()
    log_errors = said[:, output.LOG_ERRORS].clamp(min=-7)
    each = (_of_beads if output is BeadOutput else _of_pyramids)(said, targets)
    each["colour"] = 0.6 * per_cell**2 * _class(said[:, output.COLOUR], targets[:, output.COLOUR])
    return {name: loss @ present for name, loss in each.items()} | {
        "present": per_cell * presence,
        "place": placing * (torch.log1p(misses / near_in) * votes).sum(),
        "error": 0.06 * (((misses.detach() / log_errors.exp()).clamp(max=20) + log_errors) * votes).sum(),
    }


def finder_losses(said: Tensor, *targets: Tensor) -> Losses:
    """As means over the views. `targets` is the parts of the beads' `Targets`, then of the pyramids'."""
    return {
        f"{output.NETWORK} {name}": loss / len(said)
        for output, parts, placing in ((BeadOutput, targets[:2], 0.25), (PyramidOutput, targets[2:], 0.4))
        for name, loss in _of_kind(output, said[..., output.COLUMNS], parts[0], parts[1], placing).items()
    }


def _of_close_ups(output: Output, said: Tensor, targets: Tensor, placing: float, near_in: float) -> Losses:
    """Their main job is placing."""
    nearness = targets[:, output.PRESENT, None].expand_as(targets[:, output.LOG_ERRORS])
    return _of_kind(output, said, targets, nearness, placing, near_in)


def bead_losses(said: Tensor, targets: Tensor) -> Losses:
    """As means over the close-ups. A button is the same either way up."""
    present, way, sag = targets[:, BeadOutput.PRESENT], BeadOutput.UPSIDE_DOWN, BeadOutput.SAG
    ways = functional.binary_cross_entropy_with_logits(said[:, way], targets[:, way], reduction="none")
    named = _of_close_ups(BeadOutput, said, targets, 0.9, 0.02)
    named |= {
        "colour": 2 * named["colour"],
        "way up": 0.7 * ways @ (present * (targets[:, sag] / 0.04).clamp(max=1)),
        "sag": 8 * (said[:, sag] - targets[:, sag]).abs() @ present,
    }
    return {name: loss / len(said) for name, loss in named.items()}


def pyramid_losses(said: Tensor, targets: Tensor) -> Losses:
    """As means over the close-ups."""
    # Most are shown at their true scale. Those count for little in heights, or it would round them to the sizes.
    heights = targets[:, PyramidOutput.LOG_HEIGHT]
    off_size = torch.stack([heights - height for height in LOG_HEIGHTS.tolist()]).abs().amin(0)
    weights = targets[:, PyramidOutput.PRESENT] / (1 + 18 * torch.exp(-((off_size / 0.015) ** 2) / 2))
    misses = functional.smooth_l1_loss(said[:, PyramidOutput.LOG_HEIGHT], heights, reduction="none", beta=0.04)
    named = _of_close_ups(PyramidOutput, said, targets, 1.8, 0.04)
    # Shapes are learned along with places, but colours only for their own sake.
    named |= {"height": 14 * misses @ weights, "colour": 3 * named["colour"]}
    return {name: loss / len(said) for name, loss in named.items()}


def occlusion_losses(said: Tensor, covered: Tensor, weights: Tensor) -> Losses:
    """As means over the pixels."""
    each = functional.binary_cross_entropy_with_logits(said, covered, reduction="none")
    objects, lettering = 10 * weights.flatten() @ each.reshape(-1, 2) / weights.numel()
    return {"object": objects, "lettering": 2 * lettering}
