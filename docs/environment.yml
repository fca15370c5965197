# What ./run reference installs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen>=1.9
