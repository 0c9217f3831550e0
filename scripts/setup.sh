# Sourced by the other scripts. `setup EXTRAS` installs the project into .venv, once for each state of pyproject.toml.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH="$root/.venv/bin:$PATH"

setup() {
  local stamp="$root/.venv/installed$1"
  if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    "${PYTHON:-python3}" "$root/scripts/install.py" "$root/.venv" --editable "$root$1"
    cp "$root/pyproject.toml" "$stamp"
  fi
}

# `tool NAME` puts conda-forge's NAME on the PATH, from .tools. It fails if there is nothing to install it with.
tool() {
  local prefix="$root/.tools/$1" installer
  if [ ! -x "$prefix/bin/$1" ]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    "$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$1" >&2 || return 1
  fi
  export PATH="$PATH:$prefix/bin"
}

# `browser` makes sure of Chromium, if it is there or can be installed unasked.
browser() {
  command -v chromium >/dev/null || command -v chromium-browser >/dev/null ||
    { [ "$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y chromium >/dev/null; }
}
