# All but ITK, for both the stand-alone build and the module.
find_package(Threads REQUIRED)

find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTWF_LIBRARY fftw3f REQUIRED)
find_library(FFTWF_THREADS_LIBRARY fftw3f_threads REQUIRED)

find_path(CFITSIO_INCLUDE_DIR fitsio.h PATH_SUFFIXES cfitsio)
find_library(CFITSIO_LIBRARY cfitsio)

if(itk-module AND NOT (CFITSIO_LIBRARY AND CFITSIO_INCLUDE_DIR))
  message(FATAL_ERROR "The ITK module Optics needs CFITSIO")
endif()

if(ITKOptics_BUILD_PROGRAM)
  if(NOT CFITSIO_LIBRARY OR NOT CFITSIO_INCLUDE_DIR)
    message(FATAL_ERROR "The program needs CFITSIO; without it, set ITKOptics_BUILD_PROGRAM=OFF")
  endif()
  find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
  find_library(MATIO_LIBRARY matio REQUIRED)
  find_package(TIFF 4.5 REQUIRED)
  find_package(JPEG REQUIRED)
  find_package(nlohmann_json 3.9 REQUIRED)
endif()

if(ITKOptics_BUILD_PROGRAM AND ITKOptics_USE_VTK)
  # Only from 9.4 on does one VTK choose between X11 and EGL at run time.
  find_package(VTK 9.1 QUIET COMPONENTS FiltersCore FiltersSources InteractionStyle RenderingAnnotation RenderingFreeType
                                        RenderingOpenGL2 RenderingUI utf8)
  if(NOT VTK_FOUND)
    message(STATUS "ITKOptics: building without the viewer")
  endif()
endif()

if(ITKOptics_USE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER AND ITKOptics_USE_CUDA)
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # This machine's GPU, or Hopper where there is none.
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
else()
  message(STATUS "ITKOptics: building without the CUDA back end")
endif()
