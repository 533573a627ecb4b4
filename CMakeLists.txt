# Builds the C++: `cmake --list-presets` names the choices, and CONTRIBUTING.md says which file becomes what.
cmake_minimum_required(VERSION 3.25)
project(homegrad LANGUAGES CXX)
if(NOT CMAKE_TOOLCHAIN_FILE)
  message(FATAL_ERROR "Configure with a preset, such as `cmake --preset native` or `cmake --preset wasm`.")
endif()

option(HG_LTO "Optimise the wasm modules at link time, and strip them" ON)
set(HG_PROGRAMS "tests" CACHE STRING "What a native build makes: tests, fuzzers or replay")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(Flags)
include(Caching)
include(Dependencies)

add_subdirectory(core)
if(HG_WASM)
  include(WasmModules)
elseif(HG_PROGRAMS STREQUAL "tests")
  enable_testing()
  add_subdirectory(tests)
elseif(HG_PROGRAMS STREQUAL "fuzzers")
  add_subdirectory(tests/fuzz)
elseif(HG_PROGRAMS STREQUAL "replay")
  add_subdirectory(bench/server/replay)
else()
  message(FATAL_ERROR "HG_PROGRAMS is \"${HG_PROGRAMS}\". Choose tests, fuzzers or replay.")
endif()

# clangd looks in build/. The native tests' database covers the most files, so it wins over any other.
set(database ${PROJECT_SOURCE_DIR}/build/compile_commands.json)
if(NOT EXISTS ${database} OR (NOT HG_WASM AND HG_PROGRAMS STREQUAL "tests"))
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/compile_commands.json ${database} SYMBOLIC RESULT ignored)
endif()
