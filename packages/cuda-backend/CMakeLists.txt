cmake_minimum_required(VERSION 3.18)
project(ccl_cuda LANGUAGES CXX)

# `ccl build` gives both.
set(CCL_NODE_HEADERS "" CACHE STRING "The folders of node_api.h and napi.h")
set(CCL_HOST_SOURCES "" CACHE PATH "The native folder of @ccl/tcp-backend")

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(STATUS "There is no nvcc, so cuda() will be unavailable")
  # Forgotten, so that the next build looks again.
  unset(CMAKE_CUDA_COMPILER CACHE)
  return()
endif()

# The static runtime loads without a driver.
set(CMAKE_CUDA_ARCHITECTURES 80)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.5)
  message(STATUS "nvcc is older than 12.5, so cuda() will be unavailable")
  return()
endif()
option(CCL_WERROR "Treat warnings as errors" $ENV{CI})

add_library(ccl_cuda MODULE
  native/addon.cc native/devices.cc native/memory.cc native/streams.cc native/tensors.cc native/kernels.cu)
# Machine code for Turing, Ampere, Hopper and, from CUDA 12.8, both kinds of Blackwell. Later chips compile the PTX.
set(architectures 75-real 80-real 90)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND architectures 100-real 120-real)
endif()
set_target_properties(ccl_cuda PROPERTIES CUDA_ARCHITECTURES "${architectures}")
set_target_properties(ccl_cuda PROPERTIES PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY Release)
# The arithmetic is the host engine's own header.
target_include_directories(ccl_cuda PRIVATE ${CCL_HOST_SOURCES})
target_include_directories(ccl_cuda SYSTEM PRIVATE ${CCL_NODE_HEADERS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_definitions(ccl_cuda PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_compile_options(ccl_cuda PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra $<$<BOOL:${CCL_WERROR}>:-Werror>>
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --threads=2 -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
    -Xcompiler=-Wall,-Wextra $<$<BOOL:${CCL_WERROR}>:--Werror=all-warnings>>)
