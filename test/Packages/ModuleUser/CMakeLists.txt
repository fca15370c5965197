# The example project, built as one that knows of ITK alone.
cmake_minimum_required(VERSION 3.24)
project(ModuleUser C CXX)

find_package(ITK REQUIRED COMPONENTS Optics)
include(${ITK_USE_FILE})

add_executable(reconstruct ../../../examples/project/Reconstruct.cxx)
target_link_libraries(reconstruct PRIVATE ${ITK_LIBRARIES})

add_executable(frame-means ../../../examples/project/FrameMeans.cxx)
target_link_libraries(frame-means PRIVATE ${ITK_LIBRARIES})
