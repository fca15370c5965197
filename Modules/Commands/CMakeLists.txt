# A library, since the viewer is a program of its own.
add_library(
  ITKOpticsCommands STATIC
  Arguments.cxx
  CameraCommand.cxx
  CameraMatrices.cxx
  CompareCommand.cxx
  ConvertCommand.cxx
  Frames.cxx
  HologramCommand.cxx
  HologramInput.cxx
  HologramOptics.cxx
  HologramOutput.cxx
  HologramReconstruction.cxx
  InfoCommand.cxx
  Invocation.cxx
  LensCommand.cxx
  Parameter.cxx
  PhaseChain.cxx
  Program.cxx
  QuadratureCommand.cxx
  Quantities.cxx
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
  ViewCommand.cxx)
target_link_libraries(ITKOpticsCommands PUBLIC ITKOpticsIO PRIVATE nlohmann_json::nlohmann_json)
# The commands spend their time in the libraries, and compile in two thirds of the time this way.
target_compile_options(ITKOpticsCommands PUBLIC $<$<CONFIG:Release>:-O1>)

add_executable(itk-optics Main.cxx)
target_link_libraries(itk-optics PRIVATE ITKOpticsCommands)
