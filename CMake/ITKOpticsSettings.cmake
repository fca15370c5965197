set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(ITKOptics_CUDA_LIBRARY ${CMAKE_SHARED_MODULE_PREFIX}ITKOpticsCuda${CMAKE_SHARED_MODULE_SUFFIX})

# A shared library with a static ITK inside would have a modification time and factories of its own.
if(ITK_BUILD_SHARED OR (ITK_SOURCE_DIR AND BUILD_SHARED_LIBS))
  set(ITKOptics_LIBRARY_TYPE SHARED)
else()
  set(ITKOptics_LIBRARY_TYPE STATIC)
endif()

# Gives a library, and those who link it, its own header folders and ITK's.
function(itkoptics_use_itk target)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  endforeach()
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
  if(NOT itk-module)
    target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${ITK_INCLUDE_DIRS}>")
    target_link_directories(${target} PUBLIC "$<BUILD_INTERFACE:${ITK_LIBRARY_DIRS};${ITKOptics_RUNTIME_DIR}>")
  endif()
endfunction()

# A library that is opened at run time, so that the program runs without what it links. It knows no ITK.
function(itkoptics_add_plugin target)
  add_library(${target} MODULE ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/Modules ${PROJECT_SOURCE_DIR}/filters)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

# Filters include each other by their bare names, and what lies under detail/ by its path.
function(itkoptics_install_headers destination)
  set(root ${PROJECT_SOURCE_DIR})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${root}/filters/itk*.h* ${root}/Modules/IO/itk*.h*)
  install(FILES ${headers} ${PROJECT_BINARY_DIR}/filters/itkOpticsConfigure.h DESTINATION ${destination}
          COMPONENT Development)
  install(DIRECTORY ${root}/filters/ DESTINATION ${destination} COMPONENT Development
          FILES_MATCHING REGEX "/detail/[^/]*\\.h$")
endfunction()
