# Builds only where the CUDA back end can. It is a project of its own, since a language that fails ends the configure step.
cmake_minimum_required(VERSION 3.24)
project(CudaProbe LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(probe MODULE Probe.cu)
target_compile_features(probe PRIVATE cuda_std_17)
target_link_libraries(probe PRIVATE CUDA::cublas CUDA::cufft)
