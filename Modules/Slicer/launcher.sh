#!/bin/sh
# A module of 3D Slicer, whose own ITK is on the library path that it passes on. Of that path only CUDA's folders are kept.
self=$(readlink -f "$0")
home=${self%/*/*}
kept=$home/lib
IFS=:
for folder in ${LD_LIBRARY_PATH-}; do
  for library in "$folder"/libcuda.so* "$folder"/libcufft.so* "$folder"/libcublas.so*; do
    if [ -e "$library" ]; then
      kept=$kept:$folder
      break
    fi
  done
done
unset ITK_AUTOLOAD_PATH
LD_LIBRARY_PATH=$kept exec "$home/bin/itk-optics-slicer" "${self##*/}" "$@"
