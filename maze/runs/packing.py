"""A recipe's silhouette as text, for a line of a recording: a grey PNG in base 64."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from maze.arrays import Floats


def packed_array(value: Any) -> Any:
    """As a hook for msgspec, which also meets numpy's scalars."""
    if isinstance(value, np.generic):
        return value.item()
    file = io.BytesIO()
    Image.fromarray(np.rint(value * 255).astype(np.uint8)).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def unpacked_array(text: str) -> Floats:
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]).convert("L")) / 255
