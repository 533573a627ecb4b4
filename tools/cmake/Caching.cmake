# Precompiled headers, and ccache where it is installed. Checkouts in different folders share ccache's results.
find_program(HG_CCACHE ccache)
if(HG_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 CCACHE_PCH_EXTSUM=1
    CCACHE_SLOPPINESS=pch_defines,time_macros ${HG_CCACHE}
  )
  # Debug information then names files from the build folder, whichever checkout compiled them.
  add_compile_options(-fdebug-compilation-dir=.)
  # CMake would also name the header's source, in a form whose absolute path ccache keeps.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()

# Makes a target whose precompiled header others take with REUSE_FROM. Each file still includes what it needs.
function(hg_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${ARGN})
  # A precompiled header holds its own path. So it is never cached, and ccache knows it by this list of its headers.
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "")
  file(CONFIGURE OUTPUT CMakeFiles/${name}.dir/cmake_pch.hxx.pch.sum CONTENT "${ARGN}")
endfunction()

# Clang 19 misreads the va_list in <locale> when that comes after a precompiled header.
set(HG_STANDARD_HEADERS
  <algorithm> <array> <cmath> <cstdint> <cstring> <expected> <functional> <limits> <locale> <map> <memory> <numeric>
  <optional> <ranges> <set> <span> <string> <string_view> <utility> <variant> <vector>
)
hg_precompile(standard_headers ${HG_STANDARD_HEADERS})
