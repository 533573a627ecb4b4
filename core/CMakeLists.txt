# The library is every .cpp file here but the modules' entry points. A program links only the objects that it uses.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_module\\.cpp$")

# No native test calls these folders, which are tested through the wasm modules. Leaving them out nearly halves the
# tests' build. They stay in compile_commands.json, for clangd and clang-tidy.
if(NOT HG_WASM AND HG_PROGRAMS STREQUAL "tests")
  set(folders "/core/(abi|report|data/(anomaly|image|learn|photos|pipeline|score|series|split|table))/")
  set(others ${sources})
  list(FILTER others INCLUDE REGEX ${folders})
  list(FILTER sources EXCLUDE REGEX ${folders})
  add_library(core_wasm_tested OBJECT EXCLUDE_FROM_ALL ${others})
  target_link_libraries(core_wasm_tested PRIVATE core)
  target_precompile_headers(core_wasm_tested REUSE_FROM standard_headers)
endif()

add_library(core STATIC ${sources})
target_include_directories(core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core PRIVATE nlohmann_json)
target_precompile_headers(core REUSE_FROM standard_headers)

# model/layer_list.inc has a line for each file in model/layers: max_pool.cpp gives HG_LAYER(kMaxPool).
file(GLOB layers CONFIGURE_DEPENDS model/layers/*.cpp)
set(lines "")
foreach(layer IN LISTS layers)
  cmake_path(GET layer STEM stem)
  string(REPLACE "_" ";" words ${stem})
  set(name k)
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND name ${first}${rest})
  endforeach()
  string(APPEND lines "HG_LAYER(${name})\n")
endforeach()
file(CONFIGURE OUTPUT generated/model/layer_list.inc CONTENT "${lines}")
target_include_directories(core PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
