# Each NAME_fuzz.cpp is the libFuzzer program build/fuzz/NAME_fuzz.
add_library(fuzz_entry OBJECT entry.cpp)
target_include_directories(fuzz_entry PUBLIC ..)
target_link_libraries(fuzz_entry PUBLIC core)
target_precompile_headers(fuzz_entry REUSE_FROM standard_headers)
target_link_options(fuzz_entry INTERFACE -fsanitize=fuzzer)
if(LINUX)
  # Debian's libFuzzer was compiled against libstdc++.
  target_link_libraries(fuzz_entry INTERFACE -l:libstdc++.so.6)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_entry)
  target_precompile_headers(${name} REUSE_FROM standard_headers)
endforeach()
