import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import ImageGrab

PROBED = (str(Path(__file__).with_name("probed.py")),)


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


class Desktop:
    """A virtual screen with a window manager, on which to run the real program."""

    python = (sys.executable,)

    def __init__(self, folder, managed=True, screen="800x600"):
        self.folder, self._processes = folder, []
        reading, writing = os.pipe()
        self.start(
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{screen}x24", "-nolisten", "tcp", "-noreset"],
            pass_fds=[writing],
        )
        os.close(writing)
        with os.fdopen(reading) as pipe:
            self.display = ":" + pipe.readline().strip()
        self.environment = os.environ | {"DISPLAY": self.display, "PROBE": str(folder / "frames")}
        if managed:
            ready = folder / "manager-ready"
            self.start(["openbox", "--startup", f"touch {ready}"], env=self.environment)
            wait_for(ready.exists)

    def start(self, command, **settings):
        self._processes.append(subprocess.Popen(command, **{"stderr": subprocess.DEVNULL} | settings))
        return self._processes[-1]

    def launch(self, *words, python=("-m", "maze")):
        with (self.folder / "output").open("w") as output:
            self.process = self.start(
                [*self.python, *python, *map(str, words)], env=self.environment, stdout=output, stderr=output
            )

    def play(self, *words, **how):
        self.recording = self.folder / "run.csv"
        self.launch(*words, "--size", "320x180", "--record", self.recording, **how)
        self.find_window()
        self.do("key", "F9")  # which does nothing but end the flight
        wait_for(lambda: len(self.rows()) > 5)

    def find_window(self):
        self.window = wait_for(lambda: self.do("search", "--onlyvisible", "--name", " - Maze", check=False)).split()[0]

    def do(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=check, timeout=20
        ).stdout.strip()

    def press(self, *keys):
        self.do("key", "--delay", "80", *keys)

    @property
    def output(self):
        return (self.folder / "output").read_text(errors="replace") if (self.folder / "output").exists() else ""

    def rows(self):
        return pd.read_csv(self.recording, comment="#").dropna() if self.recording.exists() else []

    def until(self, condition):
        """The first latest row of the recording that meets a condition."""
        return wait_for(lambda: len(rows := self.rows()) and condition(rows.iloc[-1]) and [rows.iloc[-1]])[0]

    def is_paused(self):
        count = len(self.rows())
        time.sleep(0.4)
        return len(self.rows()) == count

    def frames(self):
        """The size of each that a PROBED program has drawn."""
        lines = (self.folder / "frames").read_text().split("\n")[:-1] if (self.folder / "frames").exists() else []
        return [tuple(map(int, line.split()[1:])) for line in lines]

    def is_drawing(self):
        count = len(self.frames())
        time.sleep(1)
        return len(self.frames()) > count

    def geometry(self):
        """Left, top, width and height. xdotool would count the frame twice."""
        said = subprocess.check_output(["xwininfo", "-id", self.window], env=self.environment, text=True)
        names = "Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"
        return tuple(int(re.search(rf"{name}: +(-?\d+)", said)[1]) for name in names)

    def picture(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display), int)

    def close(self):
        with ExitStack() as stack:  # so that one that hangs fails the test, but leaves none running
            for process in self._processes:
                stack.callback(process.kill)
                stack.callback(process.wait, 20)
                stack.callback(process.terminate)
