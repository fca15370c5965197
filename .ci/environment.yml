# What .ci/run checks the sources with. The versions are fixed because each release formats and warns differently.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - ruff
  - mypy
  - numpy
  - shellcheck
