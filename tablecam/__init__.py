"""A camera referee for Triangulation. `__init__.pyi` lists the API, and docs/api.md explains it."""

import lazy_loader

# Names load on first use, so that ruling on a saved reading does not wait for OpenCV.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
