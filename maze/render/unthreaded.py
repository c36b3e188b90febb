"""A Mesa context without worker threads, for tiny pictures and for forked processes.

Waking the workers costs more than drawing a tiny picture. And threads do not survive a fork, such as Gymnasium's
AsyncVectorEnv makes: the first frame would wait for them for ever. Mesa keeps its workers with the EGL display,
so this opens another kind of display than glcontext's.
"""

import ctypes
import os
import threading
from typing import Any

import moderngl

from maze.errors import MazeError

_SURFACELESS, _OPENGL_API, _END = 0x31DD, 0x30A2, 0x3038
_VERSION_3_3_CORE = (0x3098, 3, 0x30FB, 3, 0x30FD, 1, _END)
_ENVIRONMENT = threading.Lock()


class _Surfaceless:
    """What moderngl expects of a glcontext backend."""

    def __init__(self) -> None:
        egl = self._egl = ctypes.CDLL("libEGL.so.1")
        for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
            function.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(egl.eglGetPlatformDisplay(_SURFACELESS, None, None))
        ready = self._display and egl.eglInitialize(self._display, None, None) and egl.eglBindAPI(_OPENGL_API)
        wanted = (ctypes.c_int * len(_VERSION_3_3_CORE))(*_VERSION_3_3_CORE)
        self._context = ctypes.c_void_p(egl.eglCreateContext(self._display, None, None, wanted) if ready else None)
        if not self._context:
            raise MazeError("OpenGL cannot be used after a fork here; start workers with the `spawn` method")
        self.__enter__()

    def load_opengl_function(self, name: str) -> int:
        return self._egl.eglGetProcAddress(name.encode()) or 0

    def __enter__(self) -> None:
        self._egl.eglMakeCurrent(self._display, None, None, self._context)

    def __exit__(self, *_: Any) -> None:
        self._egl.eglMakeCurrent(self._display, None, None, None)

    def release(self) -> None:
        self.__exit__()
        self._egl.eglDestroyContext(self._display, self._context)


def unthreaded_context() -> moderngl.Context:
    with _ENVIRONMENT:
        before = os.environ.get("LP_NUM_THREADS")
        os.environ["LP_NUM_THREADS"] = "0"  # read once, as the display is opened
        try:
            return moderngl.create_context(require=330, standalone=True, context=_Surfaceless())  # type: ignore[arg-type]
        finally:
            del os.environ["LP_NUM_THREADS"]
            os.environ.update({} if before is None else {"LP_NUM_THREADS": before})
