if(itk-module)
  itk_module_test()
endif()
find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# In seconds. An emulator is about thirty times slower.
set(timeout 600)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(timeout 18000)
endif()

add_executable(
  optics-tests
  Camera/ColourTest.cxx
  Camera/DepthTest.cxx
  Camera/FourierOpticsTest.cxx
  Camera/RayTraceTest.cxx
  Camera/SensorTest.cxx
  Camera/WavefrontTest.cxx
  Core/DataManagerTest.cxx
  Core/OutOfMemoryTest.cxx
  Core/ThreadsTest.cxx
  Holography/ClosedFormTest.cxx
  Holography/FocusTest.cxx
  Holography/FrameTest.cxx
  Holography/GpuAgreementTest.cxx
  Holography/LowMemoryTest.cxx
  Holography/OffAxisTest.cxx
  Holography/PipelineTest.cxx
  Holography/ScaleTest.cxx
  Holography/TwinTest.cxx
  Holography/ViewTest.cxx
  Measurement/CellTest.cxx
  Measurement/DoubleStarTest.cxx
  Measurement/EmbryoTest.cxx
  Measurement/FieldMapTest.cxx
  Measurement/ParticleTest.cxx
  Measurement/SkyTest.cxx
  Measurement/TrackerTest.cxx
  Phase/AlignmentTest.cxx
  Phase/BackgroundTest.cxx
  Phase/LeastSquaresTest.cxx
  Phase/QuadratureTest.cxx
  Phase/UnwrapTest.cxx
  Speckle/BispectrumTest.cxx
  Speckle/CorrectionTest.cxx
  Speckle/FilmTest.cxx
  Speckle/MaskingTest.cxx
  Speckle/TurbulenceTest.cxx
  Support/Bursts.cxx
  Support/Devices.cxx
  Support/Fields.cxx
  Support/Holograms.cxx
  Support/Main.cxx
  Support/Phases.cxx
  Support/Scenes.cxx
  Support/SlowOptics.cxx
  Support/Trials.cxx
  Workflows/BadFrameTest.cxx
  Workflows/BurstFaultTest.cxx
  Workflows/CellsTest.cxx
  Workflows/DisplayTest.cxx
  Workflows/MtfTest.cxx
  Workflows/NativeSamplingTest.cxx
  Workflows/OnAxisCellsTest.cxx
  Workflows/StreamingTest.cxx
  Workflows/SweepTest.cxx
  Workflows/UnwrappingTest.cxx)
target_include_directories(optics-tests PRIVATE .)
target_link_libraries(optics-tests PRIVATE ITKOptics GTest::gmock GTest::gtest)
# The tests spend their time in the library, and compile much faster this way.
target_compile_options(optics-tests PRIVATE ${ITKOptics_LIGHT_OPTIMISATION})

if(ITKOptics_BUILD_PROGRAM)
  target_sources(
    optics-tests
    PRIVATE Batch/BatchTest.cxx
            Batch/FaultTest.cxx
            Batch/WorkersTest.cxx
            Batch/MpiTest.cxx
            Batch/ResultsTest.cxx
            Batch/SameAsSingleTest.cxx
            Batch/SignTest.cxx
            Commands/CameraProgramTest.cxx
            Commands/CameraRecordingsTest.cxx
            Commands/DesignProgramTest.cxx
            Commands/FilesProgramTest.cxx
            Commands/OrdinaryFilesProgramTest.cxx
            Commands/MeasurementProgramTest.cxx
            Commands/MicroscopyProgramTest.cxx
            Commands/PhaseProgramTest.cxx
            Commands/PhaseRecordingsTest.cxx
            Commands/ProgramTest.cxx
            Commands/RecordingsTest.cxx
            Commands/SafeguardsTest.cxx
            Commands/SpeckleProgramTest.cxx
            Commands/UnusableGpuTest.cxx
            IO/BurstFileTest.cxx
            IO/DicomTest.cxx
            IO/HoloTest.cxx
            IO/ImageFileTest.cxx
            IO/LensFileTest.cxx
            IO/MicroscopeTiffTest.cxx
            IO/NiftiTest.cxx
            IO/ParserPropertyTest.cxx
            IO/PlainFileTest.cxx
            IO/ReaderTest.cxx
            IO/SceneFileTest.cxx
            IO/TiffTest.cxx
            IO/TransformFileTest.cxx
            IO/VideoTest.cxx
            Live/GenICamGrabberTest.cxx
            Live/LiveProgramTest.cxx
            Live/LiveSourceTest.cxx
            Rendering/LiveViewerTest.cxx
            Rendering/ViewerTest.cxx
            Support/CameraFiles.cxx
            Support/Files.cxx
            Workflows/ExamplesTest.cxx
            Workflows/OptionsTest.cxx
            Workflows/SeriesFileTest.cxx)
  set_property(SOURCE Workflows/ExamplesTest.cxx PROPERTY COMPILE_DEFINITIONS ITK_OPTICS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_include_directories(optics-tests SYSTEM PRIVATE ${MATIO_INCLUDE_DIR})
  target_link_libraries(
    optics-tests PRIVATE ITKOpticsCommands ITKOptics::FITS TIFF::TIFF JPEG::JPEG ${ITKOptics_TIFF_CODECS}
                         ${MATIO_LIBRARY} ${ITKIOTransformHDF5_LIBRARIES} ${ITKIOTransformMatlab_LIBRARIES})
  target_compile_definitions(optics-tests PRIVATE ITK_OPTICS_MPIRUN="$<$<TARGET_EXISTS:ITKOpticsMpi>:${MPIEXEC_EXECUTABLE}>")
  add_dependencies(optics-tests itk-optics)
  add_library(fake-driver MODULE Core/FakeDriver.cxx)
  set_target_properties(fake-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake-driver)
  add_dependencies(optics-tests fake-driver)
  set_property(SOURCE Commands/UnusableGpuTest.cxx
               PROPERTY COMPILE_DEFINITIONS ITK_OPTICS_FAKE_DRIVER="$<TARGET_FILE_DIR:fake-driver>")
  find_program(FFMPEG_PROGRAM ffmpeg)
  target_compile_definitions(optics-tests PRIVATE ITK_OPTICS_FFMPEG="$<$<TARGET_EXISTS:ITKOpticsVideo>:$<$<BOOL:${FFMPEG_PROGRAM}>:${FFMPEG_PROGRAM}>>")
  if(HDF5_INCLUDE_FOLDER AND HDF5_C_LIBRARY_FILE)
    target_sources(optics-tests PRIVATE IO/Hdf5Test.cxx)
    target_include_directories(optics-tests SYSTEM PRIVATE ${HDF5_INCLUDE_FOLDER})
    target_link_libraries(optics-tests PRIVATE ${HDF5_C_LIBRARY_FILE})
  endif()
  if(TARGET ITKOpticsAravis)
    # Apart, since it reaches into Aravis's simulated camera.
    add_executable(aravis-tests Live/AravisTest.cxx $<TARGET_OBJECTS:ITKOpticsAravis>)
    target_include_directories(aravis-tests PRIVATE .)
    target_link_libraries(aravis-tests PRIVATE ITKOpticsIO PkgConfig::Aravis GTest::gmock GTest::gtest_main)
    gtest_discover_tests(aravis-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${timeout})
  endif()
endif()

gtest_discover_tests(optics-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -FullGpu.* PROPERTIES TIMEOUT ${timeout})
# These take all of the GPU's memory.
gtest_discover_tests(optics-tests DISCOVERY_MODE PRE_TEST TEST_FILTER FullGpu.* PROPERTIES TIMEOUT ${timeout} RUN_SERIAL ON)
# A GPU with less shared memory, such as a GeForce, has kernels of its own.
gtest_discover_tests(
  optics-tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuAgreement.*:FourierOpticsOnGpu.* TEST_SUFFIX /SmallGpu
  PROPERTIES TIMEOUT ${timeout} ENVIRONMENT ITKOPTICS_CUDA_SHARED_KIB=99)
gtest_discover_tests(
  optics-tests DISCOVERY_MODE PRE_TEST TEST_FILTER GpuAgreement.* TEST_SUFFIX /OldGpu
  PROPERTIES TIMEOUT ${timeout} ENVIRONMENT ITKOPTICS_CUDA_SHARED_KIB=64 ENVIRONMENT_MODIFICATION ITKOPTICS_CUDA_NO_CLUSTERS=set:1)

if(itk-module)
  return()
endif()

add_library(exchange-probe MODULE Exchange/ExchangeProbe.cxx)
target_link_libraries(exchange-probe PRIVATE ITKOptics)
target_compile_options(exchange-probe PRIVATE -O1)

add_executable(hologram-benchmark Benchmarks/HologramBenchmark.cxx)
target_include_directories(hologram-benchmark PRIVATE .)
target_link_libraries(hologram-benchmark PRIVATE ITKOptics)

add_executable(series-benchmark Benchmarks/SeriesBenchmark.cxx)
target_include_directories(series-benchmark PRIVATE .)
target_link_libraries(series-benchmark PRIVATE ITKOptics)

add_executable(embryo-benchmark Benchmarks/EmbryoBenchmark.cxx)
target_include_directories(embryo-benchmark PRIVATE .)
target_link_libraries(embryo-benchmark PRIVATE ITKOptics)

add_executable(double-star-benchmark Benchmarks/DoubleStarBenchmark.cxx)
target_include_directories(double-star-benchmark PRIVATE .)
target_link_libraries(double-star-benchmark PRIVATE ITKOptics)

add_executable(camera-benchmark Benchmarks/CameraBenchmark.cxx Support/Scenes.cxx)
target_include_directories(camera-benchmark PRIVATE .)
target_link_libraries(camera-benchmark PRIVATE ITKOptics)

add_executable(make-correction-table Speckle/MakeCorrectionTable.cxx)
target_link_libraries(make-correction-table PRIVATE ITKOptics)

add_executable(speckle-benchmark Benchmarks/SpeckleBenchmark.cxx)
target_include_directories(speckle-benchmark PRIVATE .)
target_link_libraries(speckle-benchmark PRIVATE ITKOptics)
target_compile_options(speckle-benchmark PRIVATE -ffp-contract=fast)

if(ITKOptics_BUILD_PROGRAM)
  add_executable(phase-benchmark Benchmarks/PhaseBenchmark.cxx)
  target_include_directories(phase-benchmark PRIVATE .)
  target_link_libraries(phase-benchmark PRIVATE ITKOpticsIO)

  add_executable(live-benchmark Benchmarks/LiveBenchmark.cxx)
  target_include_directories(live-benchmark PRIVATE .)
  target_link_libraries(live-benchmark PRIVATE ITKOpticsIO)

  add_executable(reader-benchmark Benchmarks/ReaderBenchmark.cxx)
  target_link_libraries(reader-benchmark PRIVATE ITKOptics::Reader)

  add_executable(microscopy-benchmark Benchmarks/MicroscopyBenchmark.cxx)
  target_include_directories(microscopy-benchmark PRIVATE .)
  target_link_libraries(microscopy-benchmark PRIVATE ITKOpticsIO)
  target_compile_options(microscopy-benchmark PRIVATE -O1)
endif()
