add_library(
  ITKOpticsOptions STATIC
  Arguments.cxx
  CameraTables.cxx
  DoubleStarTables.cxx
  HologramTable.cxx
  InputFiles.cxx
  LensRows.cxx
  MeasurementTables.cxx
  MtfTable.cxx
  Parameter.cxx
  PhaseTables.cxx
  SensorRows.cxx
  SharedRows.cxx
  SimulationTables.cxx
  SpecimenTables.cxx
  SpeckleTable.cxx
  Table.cxx)
target_link_libraries(ITKOpticsOptions PUBLIC ITKOpticsIO)
# The hosts spend their time in the libraries, and compile in two thirds of the time this way.
target_compile_options(ITKOpticsOptions PUBLIC $<$<CONFIG:Release>:-O1>)
