# shellcheck shell=bash
# Sourced by ./run and .ci/run: keeps conda-forge environments in a cache folder outside the checkout.

cache=${ITKOPTICS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/itkoptics}

# environment FILE [PACKAGE...] prints the prefix of an environment that holds what FILE lists, and creates it if need
# be. The prefix is named after the contents, so a changed file gets a new environment.
environment() {
  local packages prefix tool
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^ *- *//p' "$1")
  packages+=("${@:2}")
  prefix=$cache/env-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)
  if [ ! -e "$prefix/.complete" ]; then
    if ! tool=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "run: micromamba, mamba or conda is needed to install ITK; to use your own ITK, see docs/building.md" >&2
      return 1
    fi
    echo "Installing ${packages[*]} into $prefix" >&2
    mkdir -p "$cache"
    rm -rf "$prefix"
    "$tool" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2 || return 1
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}
