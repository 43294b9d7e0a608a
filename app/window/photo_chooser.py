"""The dialogue that picks a file."""

from pathlib import Path

from kivy.properties import StringProperty
from kivy.uix.modalview import ModalView

_ENDINGS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".json"}


class PhotoChooser(ModalView):
    __events__ = ("on_chosen",)

    folder = StringProperty()

    def on_chosen(self, file: str) -> None:
        """The event for a file being picked."""

    def wanted(self, _folder: str, file: str) -> bool:
        return Path(file).suffix.lower() in _ENDINGS

    def pick(self) -> None:
        if self.ids.files.selection:
            self.dismiss(animation=False)
            self.dispatch("on_chosen", self.ids.files.selection[0])
