"""A glTF's arrays of numbers, read through its accessors and added as new ones."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maze.formats.source import Source

Json = dict[str, Any]
_TYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_CODES = {np.dtype(name): code for code, name in _TYPES.items()}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Arrays:
    """It renames the document's buffers, and holds their bytes under those names."""

    def __init__(self, document: Json, binary: bytes, source: Source) -> None:
        self._document = document
        self.buffers: dict[str, bytes] = {}
        listed, document["buffers"] = document.get("buffers", []), []
        for buffer in listed:
            self._add_buffer(_fetch(buffer["uri"], source) if "uri" in buffer else binary)

    def read(self, index: int) -> NDArray[Any]:
        """A row for each element, with sparse changes made and normalised integers as fractions."""
        accessor = self._document["accessors"][index]
        kind, width = accessor["componentType"], _WIDTHS[accessor["type"]]
        values = self._view(accessor, kind, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            places = self._view(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[places.ravel()] = self._view(sparse["values"], kind, sparse["count"], width)
        if accessor.get("normalized") and values.dtype.kind != "f":
            return np.maximum(values / np.iinfo(values.dtype).max, -1)
        return values

    def add(self, values: NDArray[Any]) -> int:
        """The index of a new accessor."""
        values = values.astype("<f4") if values.dtype.kind == "f" else values
        views, accessors = self._document.setdefault("bufferViews", []), self._document["accessors"]
        views.append({"buffer": self._add_buffer(values.tobytes()), "byteLength": values.nbytes})
        shape = {"count": len(values), "type": list(_WIDTHS)[values.shape[1] - 1]}
        accessors.append({"bufferView": len(views) - 1, "componentType": _CODES[values.dtype], **shape})
        return len(accessors) - 1

    def _add_buffer(self, data: bytes) -> int:
        name = f"held:{len(self.buffers)}"
        self.buffers[name] = data
        self._document["buffers"].append({"uri": name, "byteLength": len(data)})
        return len(self.buffers) - 1

    def _view(self, user: Json, kind: int, count: int, width: int) -> NDArray[Any]:
        dtype = np.dtype(_TYPES[kind])
        if "bufferView" not in user:
            return np.zeros((count, width), dtype)
        view = self._document["bufferViews"][user["bufferView"]]
        data = self.buffers[self._document["buffers"][view["buffer"]]["uri"]]
        start = view.get("byteOffset", 0) + user.get("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        if not 0 < strides[0] < 256 or not 0 <= start <= start + strides[0] * (count - 1) < len(data):
            raise ValueError("an accessor lies outside its buffer")
        return np.ndarray((count, width), dtype, data, start, strides).copy()


def _fetch(uri: str, source: Source) -> bytes:
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    return source.companion(uri.removeprefix("file://")).data
