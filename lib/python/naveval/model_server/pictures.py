"""A request's pictures. Each is known by its hash, and decoded only if no cache has it."""

from __future__ import annotations

import base64
import hashlib
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Sequence

from .errors import InvalidRequest

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Picture:
    png: bytes

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(self.png).digest()

    def decode(self) -> Image:
        # Imported late, as a model that reads only text needs no pillow.
        import PIL.Image

        try:
            return PIL.Image.open(io.BytesIO(self.png), formats=["PNG"]).convert("RGB")
        except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError) as error:
            raise InvalidRequest(f"each image must be a whole PNG: pillow raised {type(error).__name__}") from error


def digests_of(pictures: Sequence[Picture]) -> tuple[bytes, ...]:
    return tuple(picture.digest for picture in pictures)


def parse_pictures(images: object) -> tuple[Picture, ...]:
    requirement = '"images" must be a list of PNGs in base64'
    if not isinstance(images, list):
        raise InvalidRequest(requirement)
    try:
        return tuple(Picture(base64.b64decode(image, validate=True)) for image in images)
    except (TypeError, ValueError) as error:
        raise InvalidRequest(requirement) from error
