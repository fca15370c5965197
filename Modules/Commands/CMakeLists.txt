add_executable(
  itk-optics
  Arguments.cxx
  ConvertCommand.cxx
  HologramCommand.cxx
  InfoCommand.cxx
  Invocation.cxx
  Main.cxx
  Parameter.cxx
  Quantities.cxx
  Report.cxx
  SimulateHologramCommand.cxx
  Terminal.cxx
  TestObjects.cxx)
target_link_libraries(itk-optics PRIVATE ITKOpticsIO nlohmann_json::nlohmann_json)
