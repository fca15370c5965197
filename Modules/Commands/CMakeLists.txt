# A library, since the viewer is a program of its own.
add_library(
  ITKOpticsCommands STATIC
  Arguments.cxx
  Batch/Batch.cxx
  Batch/Dealer.cxx
  Batch/Inputs.cxx
  Batch/Item.cxx
  Batch/Lanes.cxx
  Batch/Ledger.cxx
  Batch/ListText.cxx
  Batch/Naming.cxx
  Batch/Record.cxx
  Batch/Results.cxx
  Batch/Stamp.cxx
  Batch/Tally.cxx
  CameraCommand.cxx
  CameraMatrices.cxx
  CompareCommand.cxx
  ConvertCommand.cxx
  Failure.cxx
  Frames.cxx
  HologramCommand.cxx
  HologramInput.cxx
  HologramOptics.cxx
  HologramOutput.cxx
  HologramReconstruction.cxx
  InfoCommand.cxx
  Interruption.cxx
  Invocation.cxx
  LensCommand.cxx
  Mpi/Launcher.cxx
  Mpi/Team.cxx
  Parameter.cxx
  PhaseChain.cxx
  Program.cxx
  QuadratureCommand.cxx
  Quantities.cxx
  ReadingOptions.cxx
  Report.cxx
  SimulateBurstCommand.cxx
  SimulateHologramCommand.cxx
  SimulateQuadratureCommand.cxx
  SimulateSceneCommand.cxx
  SpeckleCommand.cxx
  Spectral.cxx
  TelescopeParameters.cxx
  Terminal.cxx
  TestObjects.cxx
  UnwrapCommand.cxx
  ViewCommand.cxx
  Workspace.cxx)
target_link_libraries(ITKOpticsCommands PUBLIC ITKOpticsIO PRIVATE nlohmann_json::nlohmann_json ${ITKZLIB_LIBRARIES}
                                                                   ${CMAKE_DL_LIBS})
# The commands spend their time in the libraries, and compile in two thirds of the time this way.
target_compile_options(ITKOpticsCommands PUBLIC $<$<CONFIG:Release>:-O1>)
# But for this one, which has the loops over every pixel of a result.
set_source_files_properties(Quantities.cxx PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-math-errno>")

add_executable(itk-optics Main.cxx)
target_link_libraries(itk-optics PRIVATE ITKOpticsCommands)

if(MPI_C_FOUND AND ITKOptics_USE_MPI)
  # Opened at run time, and only under a launcher.
  add_library(ITKOpticsMpi MODULE Mpi/MpiMessenger.cxx)
  target_include_directories(ITKOpticsMpi PRIVATE .. ../../filters)
  target_compile_definitions(ITKOpticsMpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(ITKOpticsMpi PRIVATE MPI::MPI_C)
  set_target_properties(ITKOpticsMpi PROPERTIES CXX_VISIBILITY_PRESET hidden)
  add_dependencies(itk-optics ITKOpticsMpi)
endif()
