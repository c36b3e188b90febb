"""A recorded run as an animation, or as a plot over the plan."""

import io
import math
from collections.abc import Callable, Iterator

import numpy as np
import scipy
from PIL import Image, ImageDraw, ImageFont

from maze import extras
from maze.arrays import XZ
from maze.export.reenacting import Reenactment
from maze.game.command import TICK
from maze.level.level import Level
from maze.level.plan import Sheet, storey_of
from maze.render import chart
from maze.render.offscreen import OffscreenView
from maze.runs.analysis import best_walk, trails
from maze.runs.recording import Recording

TICKS_A_FRAME = {".gif": 6, ".webp": 3, ".mp4": 2}
MOST_HELD_PIXELS = 250_000_000  # Pillow keeps every frame of a GIF or WebP in memory


def film(
    view: OffscreenView, level: Level, recording: Recording, suffix: str, advance: Callable[[float], object]
) -> tuple[bytes, int]:
    """The file, and how many times faster than life it had to be made to fit in memory."""
    if suffix == ".mp4":
        extras.require("video", "MP4, unlike GIF and WebP,")
    (width, height), every = view.size, TICKS_A_FRAME[suffix]
    held_pixels = 0 if suffix == ".mp4" else len(recording.commands) / every * width * height
    speed = max(1, math.ceil(held_pixels / MOST_HELD_PIXELS))
    frames = _frames(view, level, recording, every * speed, advance)
    file = io.BytesIO()
    if suffix == ".mp4":
        _write_mp4(file, frames, (width // 2 * 2, height // 2 * 2), round(1 / (every * TICK)))
    else:
        first, *rest = (
            frame.quantize(255, Image.Quantize.FASTOCTREE) if suffix == ".gif" else frame for frame in frames
        )
        first.save(
            file, suffix[1:], save_all=True, append_images=rest, duration=round(1000 * every * TICK), loop=0, quality=60
        )
    return file.getvalue(), speed


def _frames(
    view: OffscreenView, level: Level, recording: Recording, every: int, advance: Callable[[float], object]
) -> Iterator[Image.Image]:
    reenactment, total = Reenactment(level, recording), len(recording.commands)
    playback = reenactment.playback
    game = playback.at(0)
    for tick in [*range(0, total, every), total]:
        for command in playback.commands[game.ticks : tick]:
            playback.step(game, command)
        image, share = Image.fromarray(view.draw(reenactment.frame(tick, game.snapshot()))), tick / max(total, 1)
        ImageDraw.Draw(image).rectangle((0, image.height - 3, image.width * share, image.height), (255, 200, 80))
        advance(share)
        yield image


def _write_mp4(file: io.BytesIO, frames: Iterator[Image.Image], size: tuple[int, int], rate: int) -> None:
    import av

    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = max(2, size[0]), max(2, size[1]), "yuv420p"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(frame), "rgb24")))
        container.mux(stream.encode())


def plot(level: Level, recording: Recording, size: tuple[int, int] | None) -> Image.Image:
    """The path over the shortest walk, on a floor shaded by the seconds spent in each square metre."""
    positions = recording.positions
    _, ticks = np.unique(np.floor(positions), axis=0, return_counts=True)
    most = float(ticks.max(initial=1)) * TICK

    def shade(panel: Image.Image, sheet: Sheet, storey: int) -> None:
        cell = max(1, int(0.25 / sheet.pixel))
        shape = sheet.size[1] // cell + 1, sheet.size[0] // cell + 1
        columns, rows = (sheet.pixels(positions[storey_of(level, positions[:, 1]) == storey, XZ]) / cell).T
        spent = (
            np.histogram2d(rows, columns, shape, [(0, shape[0]), (0, shape[1])])[0] * TICK / (cell * sheet.pixel) ** 2
        )
        heat = np.sqrt(scipy.ndimage.gaussian_filter(spent, 0.35 / (cell * sheet.pixel)) / most).clip(0, 1)
        mask = Image.fromarray((heat * 255).astype(np.uint8)).resize(
            (shape[1] * cell, shape[0] * cell), Image.Resampling.BILINEAR
        )
        floor = np.asarray(panel.convert("L")) > 128
        panel.paste((255, 140, 0), mask=Image.fromarray(np.asarray(mask)[: floor.shape[0], : floor.shape[1]] * floor))

    paths = [
        chart.Trail(best_walk(level, recording)[0], (140, 185, 245), 0.3),
        *(chart.Trail(trail, (150, 20, 30), 0.12) for trail in trails(level, recording)),
    ]
    width, height = size or chart.natural_size(level)
    foot = min(max(12, width // 36), height // 4)
    image = Image.new("RGB", (width, height), "white")
    image.paste(chart.chart(level, (width, max(1, height - foot)), paths, underlay=shade))
    key = f"red: path taken    blue: shortest walk    orange: time spent, up to {most:.1f} s a square metre"
    ImageDraw.Draw(image).text(
        (width / 2, height - foot * 0.6), key, "black", ImageFont.load_default(max(1, foot * 0.6)), anchor="mm"
    )
    return image
