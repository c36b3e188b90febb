"""Earlier versions of the project, to measure against. Needs a clone."""

import io
import subprocess
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def extract(commit, folder):
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "-C", ROOT, "archive", commit]))) as tar:
        tar.extractall(folder, filter="data")
