# What ./run adds to the environment, so that the program shares its work under mpirun.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi
