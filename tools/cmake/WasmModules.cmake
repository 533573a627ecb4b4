# Each NAME_module.cpp is a target NAME. Those in core/ are shipped as dist/NAME.wasm. Those that only tests and tools
# load become build/NAME.wasm.
add_library(runtime OBJECT tools/cpp/runtime.cpp)
target_compile_options(runtime PRIVATE -O2 -fno-lto)

file(GLOB_RECURSE support CONFIGURE_DEPENDS tests/core/support/*.cpp)
list(FILTER support EXCLUDE REGEX "_test\\.cpp$")
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC tests/core tests)
target_link_libraries(test_support PUBLIC core)
target_precompile_headers(test_support REUSE_FROM standard_headers)

# tools/shrink.mjs takes a tenth off a gzipped module, in several seconds, so it gets only the one that every page
# fetches. The linker inlines nothing there: functions that stay apart compress better, and an engine compiles only those
# that run.
function(hg_shrink module)
  find_program(HG_NODE node NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/binaryen/bin/wasm-opt)
    message(FATAL_ERROR "Binaryen is missing. Run `npm run build` once, or use the preset wasm-dev.")
  endif()
  set(script ${PROJECT_SOURCE_DIR}/tools/shrink.mjs)
  target_link_options(${module} PRIVATE LINKER:-mllvm,-inline-threshold=-15000)
  set_target_properties(${module} PROPERTIES LINK_DEPENDS ${script})
  add_custom_command(TARGET ${module} POST_BUILD VERBATIM COMMAND ${HG_NODE} ${script} $<TARGET_FILE:${module}>)
endfunction()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} core/*_module.cpp tests/*_module.cpp tools/*_module.cpp)
foreach(source IN LISTS modules)
  string(REGEX REPLACE "^.*/(.*)_module\\.cpp$" "\\1" name ${source})
  set(module ${name}_module)
  add_executable(${module} ${source})
  set_target_properties(${module} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
  target_link_libraries(${module} PRIVATE runtime core)
  target_precompile_headers(${module} REUSE_FROM standard_headers)
  if(source MATCHES "^tests/")
    target_link_libraries(${module} PRIVATE test_support)
  endif()

  set(folder build)
  # Function names stay, for stack traces, and the slow part of linking is skipped.
  set(finish --strip-debug,--lto-O0)
  if(source MATCHES "^core/")
    set(folder dist)
    target_link_options(${module} PRIVATE LINKER:--wrap=strtod,--wrap=strtoll,--wrap=strtoull)
    if(HG_LTO)
      set(finish -O2,--strip-all,--compress-relocations,-mllvm,-enable-merge-functions)
    endif()
  endif()
  if(HG_LTO AND name STREQUAL "training")
    string(REPLACE --strip-all --strip-debug finish ${finish})
    hg_shrink(${module})
  endif()
  target_link_options(${module} PRIVATE LINKER:${finish})

  # Both wasm presets deliver to one place, so every build compares what is there.
  set(delivered ${PROJECT_SOURCE_DIR}/${folder}/${name}.wasm)
  add_custom_target(
    ${name} ALL ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:${module}> ${delivered}
    COMMENT "Checking ${folder}/${name}.wasm" VERBATIM
  )
endforeach()
