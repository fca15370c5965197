# The reader's own headers, and transform files, which the library's users read with ITK.
add_library(ITKOpticsIO STATIC ../IO/Optics/TransformFile.cxx)
target_include_directories(ITKOpticsIO PUBLIC ..)
target_link_libraries(ITKOpticsIO PUBLIC ITKOpticsReader ITKOpticsFITS PRIVATE ${ITKZLIB_LIBRARIES})
foreach(module IN LISTS ITKOptics_ITK_IO_MODULES)
  target_link_libraries(ITKOpticsIO PRIVATE ${${module}_LIBRARIES})
endforeach()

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
target_compile_options(ITKOpticsOptions PUBLIC $<$<CONFIG:Release>:${ITKOptics_LIGHT_OPTIMISATION}>)
