import os
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from PIL import ImageGrab


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


class Desktop:
    """A virtual screen with a window manager, on which to run the real program."""

    def __init__(self, folder, managed=True):
        self.folder, self._processes = folder, []
        reading, writing = os.pipe()
        self._start(
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", "800x600x24", "-nolisten", "tcp"], pass_fds=[writing]
        )
        os.close(writing)
        with os.fdopen(reading) as pipe:
            self.display = ":" + pipe.readline().strip()
        self.environment = os.environ | {"DISPLAY": self.display}
        if managed:
            ready = folder / "manager-ready"
            self._start(["openbox", "--startup", f"touch {ready}"], env=self.environment)
            wait_for(ready.exists)

    def _start(self, command, **settings):
        self._processes.append(subprocess.Popen(command, **{"stderr": subprocess.DEVNULL} | settings))
        return self._processes[-1]

    def launch(self, *words, python=("-m", "maze")):
        with (self.folder / "output").open("w") as output:
            self.process = self._start(
                [sys.executable, *python, *map(str, words)], env=self.environment, stdout=output, stderr=output
            )

    def play(self, *words):
        self.recording = self.folder / "run.csv"
        self.launch(*words, "--size", "320x180", "--record", self.recording)
        self.find_window()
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
        return (self.folder / "output").read_text()

    def rows(self):
        return pd.read_csv(self.recording, comment="#").dropna() if self.recording.exists() else []

    def until(self, condition):
        """The first latest row of the recording that meets a condition."""
        return wait_for(lambda: len(rows := self.rows()) and condition(rows.iloc[-1]) and [rows.iloc[-1]])[0]

    def is_paused(self):
        count = len(self.rows())
        time.sleep(0.4)
        return len(self.rows()) == count

    def picture(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display), int)

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait(20)
