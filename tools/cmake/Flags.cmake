# The flags of each preset. CMAKE_BUILD_TYPE is not used, because its flags reach the linker too, and Clang then runs
# whichever wasm-opt is on the PATH.
add_compile_options(-fno-exceptions -Wall -Wextra -Wno-missing-field-initializers)

if(HG_WASM OR LINUX)
  # A thin archive only names its objects, and lld needs no index of them.
  set(CMAKE_CXX_ARCHIVE_CREATE "<CMAKE_AR> qcST <TARGET> <OBJECTS>")
  set(CMAKE_CXX_ARCHIVE_APPEND "<CMAKE_AR> qST <TARGET> <OBJECTS>")
  set(CMAKE_CXX_ARCHIVE_FINISH "")
endif()

if(HG_WASM)
  set(features -mbulk-memory -mnontrapping-fptoint)
  # A module has one thread, and is dropped whole.
  add_compile_options(${features} -Oz -fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors)
  add_compile_definitions(NDEBUG)
  # With the stack first in memory, an overflow traps instead of overwriting static data.
  add_link_options(${features} -mexec-model=reactor LINKER:--stack-first,-z,stack-size=1048576)
  if(HG_LTO)
    add_compile_options(-flto)
    add_link_options(-flto)
  endif()
  return()
endif()

add_compile_options(-ffunction-sections)
if(LINUX)
  add_link_options(-fuse-ld=lld LINKER:--gc-sections)
endif()
if(HG_PROGRAMS STREQUAL "replay")
  add_compile_options(-O1)
  return()
endif()

# Unoptimised code compiles several times faster.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O0 -gline-tables-only)
add_compile_definitions(_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE)
add_link_options(${sanitizers})
if(HG_PROGRAMS STREQUAL "fuzzers")
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
