# Opened at run time by ITKOptics, so nothing links to it, and it links neither ITK nor ITKOptics.
add_library(
  ITKOpticsCuda MODULE
  ../filters/Core/detail/SystemLinux.cxx
  ../filters/Core/detail/Threads.cxx
  EntryPoint.cxx
  Camera/CudaCameraKernels.cu
  Camera/CudaSpreading.cu
  Camera/CufftConvolution.cu
  Camera/FusedConvolution.cu
  Core/CublasProduct.cxx
  Core/CudaContext.cxx
  Core/CudaDevice.cxx
  Core/CudaGraph.cxx
  Core/CudaQueue.cxx
  Core/CudaTexture.cxx
  Core/Fft/CufftLines.cxx
  Core/Fft/CufftPlan.cxx
  Core/Fft/SharedFftTables.cu
  Core/Diagnostics.cxx
  Core/Staging.cu
  Holography/CudaHolographyKernels.cu
  Holography/CufftLineTransform.cu
  Holography/FusedLineTransform.cu
  Holography/SharedLineTransform.cu
  Holography/Statistics.cu
  Measurement/CudaMeasurementKernels.cu
  Phase/CudaIslands.cu
  Phase/CudaPhaseKernels.cu
  Phase/CudaSolver.cu
  Speckle/CudaBispectrum.cu
  Speckle/CudaSpeckleKernels.cu
  Speckle/CudaTileCut.cu
  Core/Fft/CufftSquares.cxx)

string(REPLACE ";" " " architectures "${CMAKE_CUDA_ARCHITECTURES}")
set_source_files_properties(EntryPoint.cxx PROPERTIES COMPILE_DEFINITIONS ITK_OPTICS_CUDA_ARCHITECTURES="${architectures}")
set_target_properties(ITKOpticsCuda PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(ITKOpticsCuda PRIVATE . ../filters ../filters/Holography)
target_link_libraries(ITKOpticsCuda PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cufft ${CMAKE_DL_LIBS})
target_link_options(ITKOpticsCuda PRIVATE LINKER:--no-undefined)

# A static library becomes part of a program that may lie anywhere.
if(ITKOptics_LIBRARY_TYPE STREQUAL "STATIC" AND NOT ITKOptics_INSTALL AND NOT SKBUILD)
  set_property(SOURCE ../filters/Core/detail/Plugin.cxx TARGET_DIRECTORY ITKOptics
               PROPERTY COMPILE_DEFINITIONS ITK_OPTICS_CUDA_BUILD_FOLDER="$<TARGET_FILE_DIR:ITKOpticsCuda>")
endif()

# The code for six architectures then takes less room than that for one would.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8 AND CMAKE_CUDA_ARCHITECTURES MATCHES ";")
  string(PREPEND CMAKE_CUDA_FLAGS "--compress-mode=size ")
endif()

# A float square root only ever feeds a grey level or a gain, so its last bit does not matter.
target_compile_options(ITKOpticsCuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--prec-sqrt=false;--ftz=true;--expt-relaxed-constexpr>")
