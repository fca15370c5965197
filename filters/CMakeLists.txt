configure_file(${PROJECT_SOURCE_DIR}/CMake/itkOpticsConfigure.h.in itkOpticsConfigure.h)

add_library(
  ITKOptics ${ITKOptics_LIBRARY_TYPE}
  Camera/itkCameraEnums.cxx
  Camera/itkOpticsSpectrum.cxx
  Camera/itkRayTraceLens.cxx
  Camera/detail/Bands.cxx
  Camera/detail/BlurModel.cxx
  Camera/detail/CameraSettings.cxx
  Camera/detail/Colorimetry.cxx
  Camera/detail/Colours.cxx
  Camera/detail/Convolver.cxx
  Camera/detail/CpuCameraKernels.cxx
  Camera/detail/CpuConvolution.cxx
  Camera/detail/CpuSpreading.cxx
  Camera/detail/DepthLayers.cxx
  Camera/detail/FocusPlan.cxx
  Camera/detail/ImageQuality.cxx
  Camera/detail/LensData.cxx
  Camera/detail/LensPupil.cxx
  Camera/detail/LensResponse.cxx
  Camera/detail/PsfArray.cxx
  Camera/detail/PupilTransfer.cxx
  Camera/detail/RayTracePlan.cxx
  Camera/detail/RayTracer.cxx
  Camera/detail/SampledBlur.cxx
  Camera/detail/SampledPupil.cxx
  Camera/detail/SceneSpectra.cxx
  Camera/detail/SceneStream.cxx
  Camera/detail/SensorExposure.cxx
  Camera/detail/SensorModel.cxx
  Camera/detail/SlantedEdge.cxx
  Camera/detail/Spectra.cxx
  Camera/detail/TransferMaker.cxx
  Camera/detail/ZernikeWavefront.cxx
  Core/itkOpticsBackends.cxx
  Core/itkOpticsFindings.cxx
  Core/itkOpticsImageFilterCommon.cxx
  Core/itkOpticsSeriesFilter.cxx
  Core/detail/Accelerator.cxx
  Core/detail/Buffer.cxx
  Core/detail/Columns.cxx
  Core/detail/DataManager.cxx
  Core/detail/FftwLine.cxx
  Core/detail/FftwSquare.cxx
  Core/detail/FitsCards.cxx
  Core/detail/FitsDates.cxx
  Core/detail/HostDevice.cxx
  Core/detail/HostPool.cxx
  Core/detail/Peers.cxx
  Core/detail/Plugin.cxx
  Core/detail/SeriesEngine.cxx
  Core/detail/SeriesHeader.cxx
  Core/detail/SeriesInput.cxx
  Core/detail/SystemLinux.cxx
  Core/detail/Threads.cxx
  Holography/itkHolographyEnums.cxx
  Holography/detail/CpuHolographyKernels.cxx
  Holography/detail/CpuLineTransform.cxx
  Holography/detail/Demodulator.cxx
  Holography/detail/Display.cxx
  Holography/detail/FieldEngine.cxx
  Holography/detail/FocusMeter.cxx
  Holography/detail/FocusSearch.cxx
  Holography/detail/FocusSweep.cxx
  Holography/detail/FrameMonitor.cxx
  Holography/detail/PhaseShifter.cxx
  Holography/detail/PropagationSettings.cxx
  Holography/detail/Propagator.cxx
  Holography/detail/ScaledPropagator.cxx
  Holography/detail/Schedule.cxx
  Holography/detail/ShiftModel.cxx
  Holography/detail/SidebandSearch.cxx
  Holography/detail/StripRunner.cxx
  Holography/detail/SubAperture.cxx
  Holography/detail/TwinRemover.cxx
  Holography/detail/WavefrontFitter.cxx
  Measurement/itkCellWorkflow.cxx
  Measurement/itkDoubleStarWorkflow.cxx
  Measurement/itkEmbryoWorkflow.cxx
  Measurement/itkFieldMapWorkflow.cxx
  Measurement/itkMeasurementWorkflowBase.cxx
  Measurement/itkOpticsTable.cxx
  Measurement/itkParticleWorkflow.cxx
  Measurement/detail/Assignment.cxx
  Measurement/detail/Cells/CellHistory.cxx
  Measurement/detail/Cells/CellMeasures.cxx
  Measurement/detail/Cells/CellSearch.cxx
  Measurement/detail/Cells/Domes.cxx
  Measurement/detail/Cells/HillRange.cxx
  Measurement/detail/Cells/Hills.cxx
  Measurement/detail/Cells/Necks.cxx
  Measurement/detail/Cells/OwnLabels.cxx
  Measurement/detail/Cells/Relief.cxx
  Measurement/detail/CpuMeasurementKernels.cxx
  Measurement/detail/DoubleStar/Correlogram.cxx
  Measurement/detail/DoubleStar/Epoch.cxx
  Measurement/detail/DoubleStar/FringeFit.cxx
  Measurement/detail/DoubleStar/FringeModel.cxx
  Measurement/detail/DoubleStar/FringePicture.cxx
  Measurement/detail/DoubleStar/FringeSearch.cxx
  Measurement/detail/DoubleStar/PairFindings.cxx
  Measurement/detail/DoubleStar/PairMeasurement.cxx
  Measurement/detail/DoubleStar/PairPhotometry.cxx
  Measurement/detail/DoubleStar/PowerSamples.cxx
  Measurement/detail/DoubleStar/Runs.cxx
  Measurement/detail/DoubleStar/SeeingDisc.cxx
  Measurement/detail/DoubleStar/SkyAxes.cxx
  Measurement/detail/DoubleStar/StarFrames.cxx
  Measurement/detail/DoubleStar/StarSpectra.cxx
  Measurement/detail/Embryo/CellMeasures.cxx
  Measurement/detail/Embryo/CellRevision.cxx
  Measurement/detail/Embryo/CellSearch.cxx
  Measurement/detail/Embryo/Census.cxx
  Measurement/detail/Embryo/CircleSearch.cxx
  Measurement/detail/Embryo/Confidence.cxx
  Measurement/detail/Embryo/Contacts.cxx
  Measurement/detail/Embryo/DicGuide.cxx
  Measurement/detail/Embryo/Ellipsoid.cxx
  Measurement/detail/Embryo/EmbryoCount.cxx
  Measurement/detail/Embryo/EmbryoGrid.cxx
  Measurement/detail/Embryo/EmbryoModel.cxx
  Measurement/detail/Embryo/EmbryoView.cxx
  Measurement/detail/Embryo/ModelFit.cxx
  Measurement/detail/Embryo/ModelPath.cxx
  Measurement/detail/Embryo/Patch.cxx
  Measurement/detail/Embryo/ShellSearch.cxx
  Measurement/detail/Embryo/Silhouette.cxx
  Measurement/detail/FieldMap/FieldMapper.cxx
  Measurement/detail/FieldMap/Scan.cxx
  Measurement/detail/Lettering.cxx
  Measurement/detail/Particles/DepthSweep.cxx
  Measurement/detail/Particles/DiscFit.cxx
  Measurement/detail/Particles/Fringes.cxx
  Measurement/detail/Particles/ParticleSearch.cxx
  Measurement/detail/Particles/RingOptics.cxx
  Measurement/detail/Particles/ShadowFit.cxx
  Measurement/detail/PathBackground.cxx
  Measurement/detail/PathInput.cxx
  Measurement/detail/Plot.cxx
  Measurement/detail/Sketch.cxx
  Measurement/detail/Tracker.cxx
  Phase/itkCameraAlignment.cxx
  Phase/itkCameraAlignmentEstimator.cxx
  Phase/detail/AffineMap.cxx
  Phase/detail/AlignmentSearch.cxx
  Phase/detail/Background.cxx
  Phase/detail/BackgroundSearch.cxx
  Phase/detail/CoarseUnwrapping.cxx
  Phase/detail/CpuIslands.cxx
  Phase/detail/CpuPhaseKernels.cxx
  Phase/detail/CpuPoissonSolver.cxx
  Phase/detail/LayerJudgement.cxx
  Phase/detail/Layers.cxx
  Phase/detail/LocalUnwrapping.cxx
  Phase/detail/LpNormUnwrapping.cxx
  Phase/detail/PhaseInput.cxx
  Phase/detail/PhaseSurvey.cxx
  Phase/detail/PolynomialFit.cxx
  Phase/detail/Quadrature.cxx
  Phase/detail/Unwrapper.cxx
  Simulation/itkBurstSimulation.cxx
  Simulation/itkDishSimulation.cxx
  Simulation/itkDoubleStarSimulation.cxx
  Simulation/itkEchoSimulation.cxx
  Simulation/itkEmbryoSimulation.cxx
  Simulation/itkHologramSimulation.cxx
  Simulation/itkParticleSimulation.cxx
  Simulation/itkQuadratureSimulation.cxx
  Simulation/itkSceneSimulation.cxx
  Simulation/itkSimulationEnums.cxx
  Simulation/detail/Colony.cxx
  Simulation/detail/EmbryoPhantom.cxx
  Simulation/detail/TestObjects.cxx
  Speckle/itkKolmogorovBurstImageFilter.cxx
  Speckle/detail/Amplifiers.cxx
  Speckle/detail/BadLines.cxx
  Speckle/detail/BurstSimulator.cxx
  Speckle/detail/BurstSurvey.cxx
  Speckle/detail/Calibration.cxx
  Speckle/detail/Correction/CorrectionFit.cxx
  Speckle/detail/Correction/CorrectionMap.cxx
  Speckle/detail/Correction/CorrectionModel.cxx
  Speckle/detail/CpuBispectrum.cxx
  Speckle/detail/CpuSpeckleKernels.cxx
  Speckle/detail/Film/Film.cxx
  Speckle/detail/Film/Registration.cxx
  Speckle/detail/Film/RigidMotion.cxx
  Speckle/detail/LongExposure.cxx
  Speckle/detail/Mosaic.cxx
  Speckle/detail/PhaseScreen.cxx
  Speckle/detail/Pupil.cxx
  Speckle/detail/Reconstruction.cxx
  Speckle/detail/Reconstructor.cxx
  Speckle/detail/ReferenceStar.cxx
  Speckle/detail/SeeingMap.cxx
  Speckle/detail/SeeingModel.cxx
  Speckle/detail/SensorDefects.cxx
  Speckle/detail/SpeckleSettings.cxx
  Speckle/detail/TileBatch.cxx
  Speckle/detail/TileSharing.cxx
  Speckle/detail/TileSolver.cxx
  Speckle/detail/Tiling.cxx
  Speckle/detail/WorkPlan.cxx
  Workflow/itkCameraWorkflow.cxx
  Workflow/itkConvertWorkflow.cxx
  Workflow/itkDestretchWorkflow.cxx
  Workflow/itkHologramWorkflow.cxx
  Workflow/itkLensWorkflowBase.cxx
  Workflow/itkMtfWorkflow.cxx
  Workflow/itkQuadratureWorkflow.cxx
  Workflow/itkSpeckleWorkflow.cxx
  Workflow/itkTelescopeWorkflowBase.cxx
  Workflow/itkUnwrapWorkflow.cxx
  Workflow/itkWorkflowEnums.cxx
  Workflow/detail/BadFrames.cxx
  Workflow/detail/BlankFrames.cxx
  Workflow/detail/BurstCalibration.cxx
  Workflow/detail/BurstRestorer.cxx
  Workflow/detail/CameraMatrices.cxx
  Workflow/detail/CameraStage.cxx
  Workflow/detail/ContactSheet.cxx
  Workflow/detail/DesignGrid.cxx
  Workflow/detail/EdgeMeasurement.cxx
  Workflow/detail/FilmHeader.cxx
  Workflow/detail/FilmStage.cxx
  Workflow/detail/FlatteningStage.cxx
  Workflow/detail/FrameLoader.cxx
  Workflow/detail/HologramOptics.cxx
  Workflow/detail/HologramPitch.cxx
  Workflow/detail/HologramPreparation.cxx
  Workflow/detail/HologramStages.cxx
  Workflow/detail/LensEngine.cxx
  Workflow/detail/LevellingStage.cxx
  Workflow/detail/MtfPrediction.cxx
  Workflow/detail/QuantityStage.cxx
  Workflow/detail/Reconstruction.cxx
  Workflow/detail/Regridding.cxx
  Workflow/detail/SceneStages.cxx
  Workflow/detail/SensorStage.cxx
  Workflow/detail/SweepResults.cxx
  Workflow/detail/UnwrappingStages.cxx
  Workflow/detail/ValueDisplay.cxx)
add_library(ITKOptics::ITKOptics ALIAS ITKOptics)

target_compile_features(ITKOptics PUBLIC cxx_std_17)
itkoptics_use_itk(ITKOptics . Camera Core Holography Measurement Phase Simulation Speckle Workflow ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(ITKOptics SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
target_link_libraries(
  ITKOptics
  PUBLIC ${ITKCommon_LIBRARIES} ${ITKTransform_LIBRARIES}
  PRIVATE ${ITKOptimizersv4_LIBRARIES} ${ITKSmoothing_LIBRARIES} ${FFTWF_THREADS_LIBRARY} ${FFTWF_LIBRARY}
          ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
if(ITK_USE_FFTWF OR ITK_USE_FFTWD)
  # For its lock on FFTW's planner.
  target_link_directories(ITKOptics PUBLIC ${ITKFFT_LIBRARY_DIRS})
  target_link_libraries(ITKOptics PRIVATE ${ITKFFT_LIBRARIES})
endif()

# The first two let loops with square roots and selections vectorise. PhaseFactor rounds by adding a constant, which
# -ffast-math would optimise away.
target_compile_options(ITKOptics PRIVATE -fno-fast-math -fno-math-errno -fno-trapping-math)
# GCC would move loads into the one branch that uses them, and then fail to vectorise the loop.
set_source_files_properties(Holography/detail/CpuHolographyKernels.cxx Phase/detail/CpuPhaseKernels.cxx
                            Measurement/detail/CpuMeasurementKernels.cxx Speckle/detail/CpuSpeckleKernels.cxx
                            PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-sink>)
set_source_files_properties(Camera/detail/CpuSpreading.cxx Speckle/detail/CpuBispectrum.cxx
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# A parent project that sets no build type still gets fast kernels.
target_compile_options(ITKOptics PRIVATE $<$<CONFIG:>:-O3>)
