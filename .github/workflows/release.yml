# Builds what a release offers. For a tag it also drafts the release, with those files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binaries:
    runs-on: ubuntu-24.04
    # glibc 2.28, as ITK's own wheels have. Its GCC toolset links statically what that system's libstdc++ lacks.
    container: nvidia/cuda:13.0.2-devel-rockylinux8
    env:
      ITKOPTICS_LIBRARIES: source
    defaults:
      run:
        shell: bash
    steps:
      - name: Install the tools
        run: |
          dnf install -y gcc-toolset-12 git make python3.11-devel python3.11-pip unzip xz
          python3.11 -m venv /opt/tools
          /opt/tools/bin/pip install 'cmake<4' ninja
          printf '%s\n' /opt/rh/gcc-toolset-12/root/usr/bin /opt/tools/bin >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
      - name: Build the wheel, and try it outside the checkout
        run: |
          ./run test-packages wheel
          ls build/dist/itk_optics-*manylinux_2_28_x86_64*.whl
      - name: Build the archive for 3D Slicer, and try it
        run: CUDAARCHS=$(<CMake/cuda-architectures) ./run test-packages slicer
      - uses: actions/upload-artifact@v4
        with:
          name: release-binaries
          path: |
            build/dist/itk_optics-*.whl
            build/dist/ITKOptics-Slicer-*.tar.gz

  conda:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: ./run conda --variant cuda_compiler_version=13.0
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: release-conda
          path: build/dist/itk-optics-*.conda

  draft:
    if: github.ref_type == 'tag'
    needs: [binaries, conda]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
