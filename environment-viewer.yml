# What ./run adds to the environment for the viewer and its tests. With Mesa it also renders without a display.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - vtk>=9.4
  - mesalib
  - xdotool
