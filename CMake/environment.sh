# shellcheck shell=bash
# Sourced by ./run and the checks: keeps conda-forge environments in a cache folder outside the checkout, or installs
# Debian's packages.

cache=${ITKOPTICS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/itkoptics}

packages_of() { sed -n '/^dependencies:/,$s/^ *- *//p' "$1"; }

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# conda_forge create|install PREFIX ARGUMENT...
conda_forge() {
  local tool
  if ! tool=$(conda_tool); then
    echo "run: this needs micromamba, mamba or conda" >&2
    return 1
  fi
  "$tool" "$1" --quiet --yes --prefix "$2" --override-channels --channel conda-forge "${@:3}" >&2
}

# environment FILE [PACKAGE...] prints the prefix of an environment that holds what FILE lists, and creates it if need
# be. The prefix is named after the contents, so a changed file gets a new environment.
environment() {
  local packages prefix
  mapfile -t packages < <(packages_of "$1")
  packages+=("${@:2}")
  prefix=$cache/env-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)
  if [ ! -e "$prefix/.complete" ]; then
    echo "Installing ${packages[*]} into $prefix" >&2
    mkdir -p "$cache"
    rm -rf "$prefix"
    conda_forge create "$prefix" "${packages[@]}" || return 1
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# extend PREFIX FILE adds what FILE lists to an environment, once.
extend() {
  local packages mark
  mapfile -t packages < <(packages_of "$2")
  mark=$1/.has-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)
  if [ ! -e "$mark" ]; then
    echo "Adding ${packages[*]} to $1" >&2
    conda_forge install "$1" "${packages[@]}" || return 1
    touch "$mark"
  fi
}

as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }

# One unreachable source of the machine's need not matter.
debian_update() { as_root apt-get update -qq >&2 || true; }

# debian PACKAGE... installs those of them that are missing, system-wide.
debian() {
  local package missing=()
  for package; do
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]} with apt" >&2
  debian_update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}
