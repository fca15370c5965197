# What ./run adds to the environment for the viewer, videos and their tests. With Mesa it also renders without a display.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - vtk>=9.4
  - ffmpeg
  # 26.2.3 now and then crashes as it frees its shader variants.
  - mesalib<26.2
  - xdotool
