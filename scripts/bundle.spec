# PyInstaller's recipe, which scripts/bundle runs. On Windows itself: uv run --extra bundle pyinstaller scripts/bundle.spec
import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

root = Path(SPECPATH).parent
# Commands and readers are imported by name, where PyInstaller cannot see it.
modules = [".".join(path.relative_to(root).with_suffix("").parts) for path in root.glob("maze/**/[a-z]*.py")]
data = [(root / name, f"maze/{name}") for name in ("shaders", "assets")] + [(root / "LICENSE", ".")]
data += copy_metadata("slimgui") + [file for package in ("chardet", "collada", "trimesh") for file in collect_data_files(package)]

found = Analysis(
    [root / "scripts" / "bundled_main.py"],
    pathex=[root],
    binaries=collect_dynamic_libs("glfw"),
    datas=data,
    hiddenimports=[*(name for name in modules if not name.startswith("maze.env")), "_cffi_backend", "glcontext.wgl", "glcontext.egl", "glcontext.x11"],
    excludes=["_wmi", "gymnasium", "matplotlib", "mypy", "pandas", "pyglet", "pytest", "setuptools", "tkinter"],
)
# The system's graphics driver needs the system's own copies of these, which may be newer than the builder's.
SYSTEMS_OWN = re.compile(r"lib(stdc\+\+|gcc_s|X|xcb|wayland|xkb|GL|EGL)")
binaries = [entry for entry in found.binaries if not SYSTEMS_OWN.match(entry[0])]
COLLECT(EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="maze"), binaries, found.datas, name="maze")
