"""macOS lets a program use a camera only once the user has agreed. Elsewhere these functions do nothing.

OpenCV can put the question only from the main thread, and then fails without waiting for the answer.
"""

import sys
import time

from tablecam.errors import TablecamError

ANSWER_S = 60.0
_SPIN_S = 0.1


def ask(wait_s: float = 0.0) -> None:
    """Show the system's question if it has never been answered, and wait for the answer. For the main thread."""
    if sys.platform != "darwin":
        return
    import AVFoundation

    if _status() != AVFoundation.AVAuthorizationStatusNotDetermined:
        return
    AVFoundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
        AVFoundation.AVMediaTypeVideo, lambda _granted: None
    )
    deadline_s = time.monotonic() + wait_s
    while True:
        AVFoundation.NSRunLoop.currentRunLoop().runUntilDate_(
            AVFoundation.NSDate.dateWithTimeIntervalSinceNow_(_SPIN_S)
        )
        if _status() != AVFoundation.AVAuthorizationStatusNotDetermined or time.monotonic() >= deadline_s:
            return
        # A run loop with nothing to listen to returns at once.
        time.sleep(_SPIN_S)


def check() -> None:
    """Raise, with what to do about it, unless cameras may be used."""
    if sys.platform != "darwin":
        return
    import AVFoundation

    status = _status()
    if status == AVFoundation.AVAuthorizationStatusNotDetermined:
        raise TablecamError("macOS is asking whether the camera may be used: choose Allow")
    if status != AVFoundation.AVAuthorizationStatusAuthorized:
        raise TablecamError(
            "macOS bars the camera: in System Settings, under Privacy & Security and then Camera, allow the terminal "
            "that runs tablecam"
        )


def _status() -> int:
    import AVFoundation

    return AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo)
