# What ./run site and ./run reference install.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - doxygen>=1.9
  - mkdocs=1.6
  - mkdocs-material=9
  - mathjax=3
