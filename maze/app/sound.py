"""Sounds, synthesised at the start, and a mixer for them. Without an audio device, all of it does nothing."""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import numpy as np

from maze.arrays import Floats

RATE = 22_050


def _notes(semitones: tuple[int, ...], apart: float, ring: float) -> Floats:
    """A bell's strokes, in semitones above middle C."""
    time = np.arange(int(RATE * (apart * len(semitones) + 5 * ring))) / RATE
    wave = np.zeros_like(time)
    for index, semitone in enumerate(semitones):
        since = np.maximum(time - index * apart, 0)
        phase = 2 * np.pi * 261.63 * 2 ** (semitone / 12) * since
        wave += (
            (np.sin(phase) + 0.3 * np.sin(2.76 * phase) * np.exp(-since * 12))
            * np.exp(-since / ring)
            * np.minimum(since * 400, 1)
        )
    return wave


def _rumble(seconds: float, pitch: float, decay: float, seed: int) -> Floats:
    """Noise with little in it above a pitch."""
    time = np.arange(int(RATE * seconds)) / RATE
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=len(time)))
    wave = np.fft.irfft(spectrum / (1 + (np.fft.rfftfreq(len(time), 1 / RATE) / pitch) ** 2), len(time))
    return wave * np.exp(-time / decay) * np.minimum(time * 300, 1) * np.minimum((seconds - time) * 20, 1)


@cache
def waves() -> dict[str, Floats]:
    made = {
        "left foot": (_rumble(0.16, 330, 0.035, 1), 0.2),
        "right foot": (_rumble(0.16, 270, 0.04, 2), 0.2),
        "key": (_notes((12, 19, 24), 0.08, 0.16), 0.4),
        "gem": (_notes((24, 31), 0.05, 0.09), 0.3),
        "checkpoint": (_notes((7, 12), 0.12, 0.2), 0.3),
        "door": (_rumble(0.85, 110, 1.5, 3), 0.55),
        "locked": (_notes((-10, -11), 0.11, 0.05), 0.35),
        "hazard": (_rumble(0.5, 1800, 0.13, 4), 0.5),
        "finish": (_notes((0, 4, 7, 12, 16, 19, 24), 0.09, 0.35), 0.5),
    }
    return {name: (wave * loudness / np.abs(wave).max()).astype(np.float32) for name, (wave, loudness) in made.items()}


class Mixer:
    def __init__(self) -> None:
        self._new: deque[Floats] = deque(maxlen=8)
        self._playing: list[Floats] = []

    def play(self, name: str, volume: float) -> None:
        self._new.append(waves()[name] * volume)

    def mix(self, frames: int) -> Floats:
        while self._new:
            self._playing.append(self._new.popleft())
        total = np.zeros(frames, np.float32)
        for wave in self._playing:
            total[: len(wave)] += wave[:frames]
        self._playing = [wave[frames:] for wave in self._playing if len(wave) > frames]
        return total.clip(-1, 1)

    def stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield self.mix(frames).tobytes()


class Speaker:
    """Looking for a device can take a while, so it happens beside the game."""

    def __init__(self) -> None:
        self._mixer = Mixer()
        self._device: Any = None
        self._opening = threading.Thread(target=self._open, daemon=True)
        self._opening.start()

    def play(self, name: str, volume: float) -> None:
        if self._device is not None and volume > 0:
            self._mixer.play(name, volume)

    def _open(self) -> None:
        with suppress(Exception), _alsa_hushed():  # whatever is wrong with the audio, the game goes on
            import miniaudio

            real = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "JACK", "CUSTOM")]
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32, 1, RATE, buffersize_msec=60, backends=real
            )
            stream = self._mixer.stream()
            next(stream)
            device.start(stream)
            self._device = device

    def close(self) -> None:
        self._opening.join(2)
        if self._device is not None:
            self._device.close()


@contextmanager
def _alsa_hushed() -> Iterator[None]:
    """ALSA prints a screenful of errors for each device that it fails to find, unless it is given a handler."""
    import ctypes

    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    alsa = None
    with suppress(OSError):
        alsa = ctypes.CDLL("libasound.so.2") if os.name == "posix" else None
    if alsa:
        alsa.snd_lib_error_set_handler(handler)
    try:
        yield
    finally:
        if alsa:
            alsa.snd_lib_error_set_handler(None)
