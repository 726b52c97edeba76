cmake_minimum_required(VERSION 3.18)
project(ccl_cuda_stand_in LANGUAGES CXX)

set(CCL_NODE_HEADERS "" CACHE STRING "The folders of node_api.h and napi.h")
option(CCL_WERROR "Treat warnings as errors" $ENV{CI})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
find_package(Threads REQUIRED)

# The addon's own sources, with the stand-in in place of CUDA's headers and runtime.
set(addon ${CMAKE_SOURCE_DIR}/../../packages/cuda-backend/native)
add_library(stand_in MODULE
  native/kernels.cc native/api.cc native/controls.cc native/memory.cc native/runtime.cc native/scheduler.cc
  native/shared_pages.cc ${addon}/devices.cc ${addon}/memory.cc ${addon}/streams.cc ${addon}/tensors.cc)
set_target_properties(stand_in PROPERTIES PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY Release)
target_include_directories(stand_in PRIVATE native/include ${addon} ../../packages/tcp-backend/native)
target_include_directories(stand_in SYSTEM PRIVATE ${CCL_NODE_HEADERS})
target_compile_definitions(stand_in PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_compile_options(stand_in PRIVATE -O1 -Wall -Wextra -ffp-contract=off -fno-strict-aliasing
  $<$<BOOL:${CCL_WERROR}>:-Werror>)
target_link_libraries(stand_in PRIVATE Threads::Threads)
