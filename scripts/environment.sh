# Shared by scripts/play and scripts/test, which source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
    case $1 in
        /*) compgen -G "$1" >/dev/null ;;
        *.so*) PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -F "$1" >/dev/null ;;
        *) command -v "$1" >/dev/null ;;
    esac
}

# Each argument is LIBRARY-PROGRAM-OR-PATH=DEBIAN-PACKAGES. Fails if something is still missing afterwards.
ensure_system_packages() {
    [ "$(uname)" = Linux ] || return 0
    local need missing=""
    for need in "$@"; do
        is_installed "${need%%=*}" || missing="$missing ${need#*=}"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
        echo "Installing$missing" >&2
        apt-get update -qq >&2
        # shellcheck disable=SC2086
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
    else
        echo "System packages are missing. On Debian or Ubuntu, run:" >&2
        echo "    sudo apt-get update && sudo apt-get install$missing" >&2
        return 1
    fi
}

opengl_packages=(
    "libGL.so.1=libgl1"
    "libEGL.so.1=libegl1"
    "libGLX_mesa.so.0=libglx-mesa0 libgl1-mesa-dri"
    "libEGL_mesa.so.0=libegl-mesa0"
)
if [ "$(uname -sm)" = "Linux aarch64" ]; then  # moderngl has no wheel there and is compiled
    opengl_packages+=("g++=g++ python3-dev")
fi

find_python() {
    local name
    for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "Python 3.11 or newer is needed. Install it, or name it: PYTHON=/path/to/python $0" >&2
    return 1
}

# Makes .venv hold the project with the extra $1, and puts it on PATH. Quick once that is so.
ensure_environment() {
    local venv="$root/.venv" python
    local stamp="$venv/installed-$1"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        if [ ! -x "$venv/bin/pip" ]; then
            python=$(find_python)
            "$python" -c 'import ensurepip' 2>/dev/null || ensure_system_packages "ensurepip=python3-venv"
            "$python" -m venv "$venv"
        fi
        echo "Installing Python packages into $venv" >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "${root}[$1]" >&2
        cp "$root/pyproject.toml" "$stamp"
    fi
    export PATH="$venv/bin:$PATH"
}
