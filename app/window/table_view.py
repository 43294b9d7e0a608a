"""The picture of the table with its overlay. It pans and zooms, and says which pyramid was tapped."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from kivy.core.text import Label as Text
from kivy.graphics import Color, InstructionGroup, Line, Rectangle, RoundedRectangle, Triangle
from kivy.graphics.texture import Texture
from kivy.graphics.transformation import Matrix
from kivy.metrics import dp
from kivy.uix.scatter import ScatterPlane
from kivy.uix.stencilview import StencilView

from calibration.camera import Floats
from tablecam.drawing.backdrop import Backdrop
from tablecam.drawing.layout import WASH_OPACITY, lay_out
from tablecam.overlay import DARK, Ink, Shape, middle

_TEXT_PX = 40
_TAP_REACH_IN = 1.0
_MARGIN_IN = 1.5
_WHEEL_ZOOM = {"scrolldown": 1.2, "scrollup": 1 / 1.2}


def rgba(ink: Ink, opacity: float = 1) -> list[float]:
    return [*(channel / 255 for channel in ink), opacity]


@lru_cache(maxsize=1024)
def _lettering(text: str) -> Any:
    label = Text(text=text, font_size=_TEXT_PX, bold=True, mipmap=True)
    label.refresh()
    return label.texture


class TableView(StencilView):
    """Inside `plane`, one unit is a backdrop pixel, with y upwards."""

    __events__ = ("on_pyramid",)

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self._backdrop: Backdrop | None = None
        self.plane = ScatterPlane(do_rotation=False, auto_bring_to_front=False)
        self._picture, self._marks = InstructionGroup(), InstructionGroup()
        self.plane.canvas.add(self._picture)
        self.plane.canvas.add(self._marks)
        self.add_widget(self.plane)
        self.bind(size=self._fit, pos=self._fit)

    def on_pyramid(self, id: str) -> None:
        """The event for a tap on a pyramid."""

    def show(self, backdrop: Backdrop | None) -> None:
        self._backdrop = backdrop
        self._picture.clear()
        self._marks.clear()
        if backdrop:
            texture = Texture.create(size=backdrop.size_px, colorfmt="rgb", mipmap=True)
            texture.blit_buffer(backdrop.pixels[::-1].tobytes(), colorfmt="rgb")
            self._picture.add(Color(1, 1, 1))
            self._picture.add(Rectangle(texture=texture, size=backdrop.size_px))
            self._fit()

    def draw(self, shapes: list[Shape]) -> None:
        assert self._backdrop
        layout, add = lay_out(shapes, self._backdrop), self._marks.add
        self._marks.clear()
        for wash in layout.washes:
            add(Color(*rgba(wash.ink, WASH_OPACITY)))
            add(Triangle(points=self._on_plane(wash.pixels).ravel().tolist()))
        for path in layout.strokes:
            points = self._on_plane(path.pixels).ravel().tolist()
            # Kivy draws a wide translucent line through a stencil, which is slow, so the halo is opaque and thin.
            half = max(path.width_px / 2, 0.6 / self.plane.scale)
            for ink, width in ((DARK, 1.5 * half), (path.ink, half)):
                add(Color(*rgba(ink)))
                add(Line(points=points, width=max(width, 1.01), joint="bevel", cap="none"))
        for tag in layout.tags:
            (left, top), (right, bottom) = self._on_plane(tag.box.reshape(2, 2)).tolist()
            add(Color(*rgba(tag.ink, 0.92)))
            add(RoundedRectangle(pos=(left, bottom), size=(right - left, top - bottom), radius=[tag.font_px / 4]))
            letters = _lettering(tag.text)
            width, height = (side * tag.font_px / _TEXT_PX for side in letters.size)
            add(Color(*rgba(DARK)))
            add(
                Rectangle(
                    texture=letters, pos=((left + right - width) / 2, (top + bottom - height) / 2), size=(width, height)
                )
            )

    def _on_plane(self, pixels: Floats) -> Floats:
        assert self._backdrop
        return (pixels + 0.5) * [1, -1] + [0, self._backdrop.size_px[1]]

    def _fit(self, *_: Any) -> None:
        """Fill the view with the table, or with as much of it as the picture holds."""
        if self._backdrop and min(self.size) > 0:
            table = self._backdrop.reading.table
            corners = [
                (x, y, 0)
                for x in (-_MARGIN_IN, table.width + _MARGIN_IN)
                for y in (-_MARGIN_IN, table.depth + _MARGIN_IN)
            ]
            seen = np.clip(self._on_plane(self._backdrop.project(np.array(corners))), 0, self._backdrop.size_px)
            scale = float(min(self.size / np.ptp(seen, axis=0)))
            centred = self.center - scale * (seen.min(0) + seen.max(0)) / 2
            flush = [self.pos, (self.right, self.top) - scale * np.array(self._backdrop.size_px)]
            x, y = np.clip(centred, *np.sort(flush, axis=0))
            self.plane.scale_min, self.plane.scale_max = scale / 2, scale * 10
            self.plane.transform = Matrix().scale(scale, scale, 1).translate(x, y, 0)

    def on_screen(self, id: str) -> tuple[float, float]:
        """Where in the window a piece is."""
        assert self._backdrop
        reading = self._backdrop.reading
        pixel = self._backdrop.project(np.array(middle(reading, reading.piece(id))))
        return self.plane.to_parent(*self._on_plane(pixel).tolist())

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            zoom = _WHEEL_ZOOM.get(touch.button, 1)
            if self.plane.scale_min <= self.plane.scale * zoom <= self.plane.scale_max:
                self.plane.apply_transform(Matrix().scale(zoom, zoom, 1), anchor=touch.pos)
            return True
        touch.grab(self)
        return super().on_touch_down(touch)

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return super().on_touch_up(touch)
        touch.ungrab(self)
        if self._backdrop and self._backdrop.reading.pyramids and math.dist(touch.pos, touch.opos) < dp(12):
            nearest = min(
                self._backdrop.reading.pyramids, key=lambda each: math.dist(touch.pos, self.on_screen(each.id))
            )
            reach = _TAP_REACH_IN * float(self._backdrop.px_per_in(np.array(nearest.tip))) * self.plane.scale
            if math.dist(touch.pos, self.on_screen(nearest.id)) < max(reach, dp(24)):
                self.dispatch("on_pyramid", nearest.id)
        return True
