# A library, since the viewer is a program of its own.
add_library(
  ITKOpticsCommands STATIC
  Batch/Batch.cxx
  Batch/Inputs.cxx
  Batch/Item.cxx
  Batch/ListText.cxx
  Batch/Naming.cxx
  Batch/Records.cxx
  Batch/Scheduler.cxx
  Batch/Summary.cxx
  Batch/Workers.cxx
  CameraCommands.cxx
  CompareCommand.cxx
  Description.cxx
  DoubleStarCommand.cxx
  Failure.cxx
  InfoCommand.cxx
  Interruption.cxx
  Invocation.cxx
  LensCommand.cxx
  Live/LiveInput.cxx
  Live/LiveResults.cxx
  Live/LiveRun.cxx
  MeasurementCommands.cxx
  Mpi/Launcher.cxx
  Mpi/Ranks.cxx
  Overwriting.cxx
  Program.cxx
  Report.cxx
  Terminal.cxx
  ViewCommand.cxx
  WorkflowCommands.cxx)
target_link_libraries(ITKOpticsCommands PUBLIC ITKOpticsOptions)
target_include_directories(ITKOpticsCommands SYSTEM PUBLIC ${JSON_INCLUDE_DIR})

add_executable(itk-optics Main.cxx)
target_link_libraries(itk-optics PRIVATE ITKOpticsCommands)

if(MPI_C_FOUND AND ITKOptics_USE_MPI)
  # Opened at run time, and only under a launcher.
  itkoptics_add_plugin(ITKOpticsMpi Mpi/MpiMessenger.cxx)
  target_compile_definitions(ITKOpticsMpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(ITKOpticsMpi PRIVATE MPI::MPI_C)
endif()

foreach(plugin ITKOpticsAravis ITKOpticsMpi ITKOpticsVideo)
  if(TARGET ${plugin})
    add_dependencies(itk-optics ${plugin})
  endif()
endforeach()
