# The project as an extension of 3D Slicer: cmake -DSlicer_DIR=...
#
# The modules are programs, and Slicer's ITK has no FFTW. So they are built apart, with libraries from their sources,
# which needs neither conda nor root. The extension takes their launchers and all that they load.
set(ITKOptics_HOMEPAGE "" CACHE STRING "The address of the project's page, for the extension's description")
set(ITKOptics_FILES_URL "" CACHE STRING "The address under which the files of docs/ can be fetched")
if(NOT ITKOptics_HOMEPAGE OR NOT ITKOptics_FILES_URL)
  message(FATAL_ERROR "An extension's description needs ITKOptics_HOMEPAGE and ITKOptics_FILES_URL")
endif()

set(EXTENSION_HOMEPAGE ${ITKOptics_HOMEPAGE})
set(EXTENSION_CATEGORY Optics)
set(EXTENSION_CONTRIBUTORS "The ITKOptics developers")
set(EXTENSION_DESCRIPTION "Hologram reconstruction, quadrature microscopy, phase unwrapping, camera optics and speckle masking.")
set(EXTENSION_ICONURL ${ITKOptics_FILES_URL}/icon.png)
set(EXTENSION_SCREENSHOTURLS "${ITKOptics_FILES_URL}/view-hologram.png ${ITKOptics_FILES_URL}/view-phase.png")
set(EXTENSION_DEPENDS NA)
set(EXTENSION_LICENSE_FILE ${PROJECT_SOURCE_DIR}/LICENSE)
set(EXTENSION_README_FILE ${PROJECT_SOURCE_DIR}/docs/slicer.md)

find_package(Slicer REQUIRED)
include(${Slicer_USE_FILE})

set(ITKOptics_MODULES_BUILD ${PROJECT_BINARY_DIR}/modules CACHE PATH "The build folder of the modules")
file(READ CMake/cuda-architectures architectures)
string(STRIP "${architectures}" architectures)
set(ITKOptics_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The GPUs that the modules are built for, if nvcc is found")
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
cmake_path(GET Slicer_CLIMODULES_BIN_DIR PARENT_PATH home)
add_custom_target(
  ITKOpticsModules ALL
  COMMAND ${CMAKE_COMMAND} -E env ITKOPTICS_BUILD=${ITKOptics_MODULES_BUILD} ITKOPTICS_LIBRARIES=source
          CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CUDAARCHS=${ITKOptics_CUDA_ARCHITECTURES}"
          "PATH=${cmake_folder}:$ENV{PATH}" ${PROJECT_SOURCE_DIR}/run slicer ${PROJECT_BINARY_DIR}/staged
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_BINARY_DIR}/staged/slicer ${PROJECT_BINARY_DIR}/${home}
  USES_TERMINAL VERBATIM)
cmake_path(GET Slicer_INSTALL_CLIMODULES_BIN_DIR PARENT_PATH installed_home)
install(DIRECTORY ${PROJECT_BINARY_DIR}/staged/slicer/ DESTINATION ${installed_home} USE_SOURCE_PERMISSIONS
        COMPONENT RuntimeLibraries)

include(${Slicer_EXTENSION_GENERATE_CONFIG})
include(${Slicer_EXTENSION_CPACK})
