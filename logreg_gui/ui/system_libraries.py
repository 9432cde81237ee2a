"""On Linux, Qt aborts when a system library or the display is missing. This says which, first."""

import ctypes
import os
import sys

from logreg_gui.core.messages import Kind, Message

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ON_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def missing_libraries() -> Message | None:
    """A message for the user, or None if the window can open."""
    if sys.platform != "linux":
        return None
    wayland = bool(os.environ.get("WAYLAND_DISPLAY"))
    on_x11 = os.environ.get("QT_QPA_PLATFORM", "wayland" if wayland else "xcb").startswith("xcb")
    if on_x11 and not os.environ.get("DISPLAY"):
        return Message("There is no display to open a window on. `logreg fit` works without one.")
    needed = _ALWAYS | _ON_X11 if on_x11 else _ALWAYS
    missing = {library: package for library, package in needed.items() if not _loads(library)}
    if not missing:
        return None
    text = (
        "The window needs {libraries:list}. On Debian or Ubuntu, run: sudo apt install {packages}"
    )
    return Message(text, Kind.ERROR, libraries=list(missing), packages=" ".join(missing.values()))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
