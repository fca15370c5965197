find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_executable(
  optics-tests
  Support/Devices.cxx
  Support/Fields.cxx
  Support/Main.cxx
  Holography/ClosedFormTest.cxx
  Holography/GpuAgreementTest.cxx)
target_include_directories(optics-tests PRIVATE .)
target_link_libraries(optics-tests PRIVATE ITKOptics GTest::gmock GTest::gtest)
# The tests spend their time in the library, and compile much faster this way.
target_compile_options(optics-tests PRIVATE -O1)
gtest_discover_tests(optics-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

add_executable(hologram-benchmark Benchmarks/HologramBenchmark.cxx)
target_link_libraries(hologram-benchmark PRIVATE ITKOptics)
