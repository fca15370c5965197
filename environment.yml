# What ./run installs to build ITKOptics. A C++17 compiler and, for the GPU, nvcc come from the system.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libitk-devel=5.4
  - fftw
  - cfitsio
  - libmatio
  - libtiff
  - libjpeg-turbo
  - expat
  - nlohmann_json
  - gtest
  - cmake
  - ninja
  - ccache
