# Each *_test.cpp is a program: tests/core/base/json_test.cpp is the target core_base_json_test, and CTest knows it by
# its path, as in `ctest --preset native -R core/base`.
hg_add_googletest()
hg_precompile(testing_headers <gmock/gmock.h> <gtest/gtest.h> ${HG_STANDARD_HEADERS})
target_link_libraries(testing_headers PRIVATE googletest)

file(GLOB_RECURSE support CONFIGURE_DEPENDS core/support/*.cpp)
list(FILTER support EXCLUDE REGEX "_test\\.cpp$")
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC core .)
target_link_libraries(test_support PUBLIC core)
target_precompile_headers(test_support REUSE_FROM standard_headers)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "\\.cpp$" "" name ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support googletest)
  target_precompile_headers(${name} REUSE_FROM testing_headers)
  add_test(NAME tests/${source} COMMAND ${name} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# What other presets build is listed too, so that compile_commands.json has every file for clangd and clang-tidy.
file(GLOB_RECURSE others CONFIGURE_DEPENDS *_module.cpp fuzz/*.cpp ../core/*_module.cpp ../tools/*.cpp ../bench/server/*.cpp)
add_library(other_sources OBJECT EXCLUDE_FROM_ALL ${others})
target_compile_options(other_sources PRIVATE -Wno-unknown-attributes)
target_link_libraries(other_sources PRIVATE test_support)
target_precompile_headers(other_sources REUSE_FROM standard_headers)
