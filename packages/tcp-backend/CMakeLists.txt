cmake_minimum_required(VERSION 3.18)
project(ccl LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(STATUS "The native engine needs Linux, so tcp() will use the portable one")
  return()
endif()

# `ccl build` gives Node-API's headers, and gets the addon. Without them it builds the tests, which need no Node.
set(CCL_NODE_HEADERS "" CACHE STRING "The folders of node_api.h and napi.h")
set(CCL_SANITIZE "" CACHE STRING "Sanitizers for the tests, such as address,undefined or thread")
option(CCL_WERROR "Treat warnings as errors" $ENV{CI})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(Threads REQUIRED)

# Every float operation must round by itself, or results would depend on the compiler.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-trapping-math $<$<BOOL:${CCL_WERROR}>:-Werror>)
include_directories(native)
if(CCL_SANITIZE)
  # The fences that ThreadSanitizer cannot follow order only memory that is shared with other processes.
  add_compile_options(-O2 -g1 -fsanitize=${CCL_SANITIZE} -fno-sanitize-recover=all $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${CCL_SANITIZE})
endif()

add_library(engine STATIC
  native/executor/engine.cc
  native/executor/engine_thread.cc
  native/executor/envelopes.cc
  native/executor/program.cc
  native/executor/run.cc
  native/links/arena.cc
  native/links/frame.cc
  native/links/shm.cc
  native/links/tcp.cc
  native/reduce/combine.cc
  native/reduce/dispatch.cc
  native/system.cc)
target_link_libraries(engine PUBLIC Threads::Threads)
# One unit, so that the path of a call can be compiled as one function.
set_source_files_properties(native/executor/engine.cc native/executor/envelopes.cc native/executor/run.cc
  PROPERTIES UNITY_GROUP executor)
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# One source gives each variant of the kernels, compiled for other instructions.
function(add_variant name)
  add_library(kernels_${name} OBJECT native/reduce/variant.cc)
  target_compile_definitions(kernels_${name} PRIVATE CCL_VARIANT=${name}_variant)
  target_compile_options(kernels_${name} PRIVATE ${ARGN})
  target_sources(engine PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

add_variant(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_variant(avx2 -mavx2 -mf16c)
  add_variant(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mf16c -mprefer-vector-width=512)
endif()

if(CCL_NODE_HEADERS)
  add_library(ccl MODULE native/addon/addon.cc native/addon/decode.cc native/addon/host.cc)
  set_target_properties(ccl PROPERTIES PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY Release)
  target_include_directories(ccl SYSTEM PRIVATE ${CCL_NODE_HEADERS})
  target_compile_definitions(ccl PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
    # A report can reach an environment that is shutting down and runs no more JavaScript.
    NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
  target_link_libraries(ccl PRIVATE engine ${CMAKE_DL_LIBS})

  # Only the header is needed. The library is loaded at run time, by a job that asks for RDMA.
  find_path(CCL_VERBS_FOLDER infiniband/verbs.h)
  if(CCL_VERBS_FOLDER)
    target_include_directories(ccl SYSTEM PRIVATE ${CCL_VERBS_FOLDER})
    target_sources(ccl PRIVATE native/addon/rdma.cc native/links/verbs.cc native/verbs/completions.cc
      native/verbs/connection.cc native/verbs/device.cc native/verbs/gateway.cc native/verbs/library.cc)
  else()
    message(WARNING "libibverbs-dev is not installed, so the addon will have no InfiniBand link")
    target_sources(ccl PRIVATE native/addon/no_rdma.cc)
  endif()
else()
  file(GLOB tests CONFIGURE_DEPENDS native/test/*_test.cc)
  add_executable(native_test ${tests})
  target_compile_definitions(native_test PRIVATE CCL_GOLDEN="${CMAKE_SOURCE_DIR}/../wire/test/golden")
  target_link_libraries(native_test PRIVATE engine gtest gtest_main)

  # Only for Clang, with CCL_SANITIZE=fuzzer,address,undefined.
  add_executable(fuzz EXCLUDE_FROM_ALL native/test/fuzz.cc native/links/frame.cc native/links/tcp.cc native/system.cc)
endif()
