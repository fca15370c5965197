# A project of one's own. It finds an installed ITKOptics, or fetches one if OPTICS_REPOSITORY names a git repository.
cmake_minimum_required(VERSION 3.24)
project(Reconstruct LANGUAGES C CXX)

find_package(ITK REQUIRED COMPONENTS ITKIOBMP ITKIOMeta ITKIOPNG ITKIOTIFF)
include(${ITK_USE_FILE})

if(OPTICS_REPOSITORY)
  include(FetchContent)
  set(OPTICS_TAG main CACHE STRING "The branch, tag or commit to fetch")
  FetchContent_Declare(ITKOptics GIT_REPOSITORY ${OPTICS_REPOSITORY} GIT_TAG ${OPTICS_TAG})
  set(ITKOptics_BUILD_PROGRAM OFF CACHE BOOL "Build the itk-optics program")
  set(ITKOptics_BUILD_READER ON CACHE BOOL "Build the reader")
  FetchContent_MakeAvailable(ITKOptics)
else()
  find_package(ITKOptics 0.1 REQUIRED COMPONENTS FITS Reader)
endif()

add_executable(reconstruct Reconstruct.cxx)
target_link_libraries(reconstruct PRIVATE ITKOptics::ITKOptics ITKOptics::FITS ${ITK_LIBRARIES})

add_executable(frame-means FrameMeans.cxx)
target_link_libraries(frame-means PRIVATE ITKOptics::Reader)
