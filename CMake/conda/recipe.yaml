# The program and the C++ package, against conda-forge's libraries. ./run conda builds it with rattler-build.
context:
  version: 0.1.0

package:
  name: itk-optics
  version: ${{ version }}

source:
  path: ../..

build:
  script: |
    cmake $CMAKE_ARGS -S . -B tree -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_UNITY_BUILD=ON \
      -DITKOptics_BUILD_TESTING=OFF -DITKOptics_USE_VTK=OFF -DITKOptics_USE_MPI=OFF -DITKOptics_USE_FFMPEG=OFF \
      -DITKOptics_USE_ARAVIS=OFF -DITKOptics_USE_CUDA=${{ "OFF" if cuda_compiler_version == "None" else "ON" }} \
      "-DCMAKE_CUDA_ARCHITECTURES=$(cat CMake/cuda-architectures)"
    cmake --build tree --parallel "$CPU_COUNT" --target install -- -k 0

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - if: cuda_compiler_version != "None"
      then: cuda-nvcc_linux-64 ${{ cuda_compiler_version }}.*
  host:
    - cfitsio
    - expat
    - fftw
    - hdf5
    - libitk-devel 5.4.*
    - libjpeg-turbo
    - libmatio
    - libpng
    - libtiff
    - nlohmann_json
    - zlib
    - if: cuda_compiler_version != "None"
      then:
        - cuda-version ${{ cuda_compiler_version }}.*
        - libcublas-dev
        - libcufft-dev
  run:
    - libitk 5.4.*

tests:
  - script:
      - itk-optics simulate hologram hologram.tif --wavelength 532nm --pitch 3.45um --distance 12mm
      - itk-optics hologram hologram.tif target.png --wavelength 532nm --autofocus 1mm,20mm | grep -E '(11\.9|12)[.0-9]* mm'
  - if: cuda_compiler_version != "None"
    then:
      package_contents:
        lib: [ITKOpticsCuda]

about:
  summary: Holography, phase unwrapping, camera optics and speckle masking for ITK
  # It links FFTW.
  license: Apache-2.0 AND GPL-2.0-or-later
  license_file: LICENSE
