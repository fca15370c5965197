# What ./run conda installs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
