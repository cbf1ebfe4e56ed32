# Sourced. `prepare FOLDER EXTRAS` makes a virtual environment with this checkout installed in it,
# and installs again whenever a source file has changed.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

prepare() {
    local environment="$root/$1" extras=$2
    local stamp="$environment/installed"
    if [ ! -x "$environment/bin/pip" ]; then
        "${PYTHON:-python3}" -m venv "$environment"
    fi
    if [ ! -f "$stamp" ] || [ -n "$(find "$root/src" "$root/pyproject.toml" "$root/CMakeLists.txt" \
        -name __pycache__ -prune -o -type f -newer "$stamp" -print)" ]; then
        echo "Installing pyprobe into $1. Compiling the core takes a few minutes." >&2
        rm -f "$stamp"
        "$environment/bin/pip" install --quiet --disable-pip-version-check "$root$extras" >&2
        touch "$stamp"
    fi
}
