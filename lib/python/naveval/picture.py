"""A frame as a picture for a model, on the standard library alone. Its pixels are those of lib/control/picture.ts."""

from __future__ import annotations

import base64
import math
import struct
import zlib
from typing import Any, Mapping, Sequence

LEAST_SIDE_PX = 280
MOST_SIDE_PX = 1568
SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _cut(frame: Mapping[str, Any], crop: Sequence[float]) -> list[bytes]:
    """The rows of the crop, at four bytes a pixel."""
    rgba = bytes(frame["rgba"])
    stride = 4 * frame["width"]
    if len(rgba) != stride * frame["height"]:
        wanted = f"{frame['height']} × {frame['width']} × 4"
        raise ValueError(f'Cannot make a picture as "rgba" must be {wanted} bytes: got {len(rgba)}')
    x, y, wide, high = map(float, crop)
    left = math.floor(max(x, 0))
    top = math.floor(max(y, 0))
    right = math.ceil(min(x + wide, frame["width"]))
    bottom = math.ceil(min(y + high, frame["height"]))
    if right <= left or bottom <= top:
        raise ValueError(f"Cannot crop the frame as the crop must hold some of it: got {crop}")
    return [rgba[start + 4 * left : start + 4 * right] for start in range(top * stride, bottom * stride, stride)]


def to_picture(frame: Mapping[str, Any], crop: Sequence[float] | None = None) -> bytes:
    """A frame, or its part `(left, top, width, height)`, as a PNG for the `images` of `ask`.

    A crop is cut to the frame. A small picture is enlarged by whole pixels until each side has 280.
    """
    rows = _cut(frame, (0, 0, frame["width"], frame["height"]) if crop is None else crop)
    width = len(rows[0]) // 4
    height = len(rows)
    scale = max(1, min(math.ceil(LEAST_SIDE_PX / min(width, height)), MOST_SIDE_PX // max(width, height)))
    rgba = b"".join(rows)
    rgb = bytearray(3 * scale * width * height)
    for byte in range(3 * scale):
        rgb[byte :: 3 * scale] = rgba[byte % 3 :: 4]
    stride = 3 * scale * width
    # Each line begins with its filter. Under "up", which is 2, a line that repeats the last is all zeros.
    repeats = (b"\2" + bytes(stride)) * (scale - 1)
    lines = b"".join(b"\0" + rgb[start : start + stride] + repeats for start in range(0, len(rgb), stride))
    header = struct.pack(">IIBBBBB", scale * width, scale * height, 8, 2, 0, 0, 0)
    return SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(lines, 3)) + _chunk(b"IEND", b"")


def to_picture_part(png: bytes) -> dict[str, Any]:
    """A PNG as a part of a message's `content`, for `chat`. Servers take pictures only in a user's message."""
    return {"type": "image_url", "image_url": {"url": "data:image/png;base64," + base64.b64encode(png).decode()}}
