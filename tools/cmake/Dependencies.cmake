# The C++ libraries, from the system or from where the set-up downloaded them (tools/setup/toolchain.mjs).
set(HG_DOWNLOADS ${PROJECT_SOURCE_DIR}/.toolchain)

find_path(
  HG_JSON_DIR json.hpp
  PATHS /usr/include/nlohmann /usr/local/include/nlohmann /opt/homebrew/include/nlohmann ${HG_DOWNLOADS}/json-3.11.3
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
)
if(NOT HG_JSON_DIR)
  message(FATAL_ERROR "nlohmann/json is missing. Set HG_JSON_DIR to the folder of json.hpp, or run `npm run build`.")
endif()
# Its folder may stand beside the host's C headers, which a wasm build must not see.
file(COPY ${HG_JSON_DIR}/ DESTINATION ${PROJECT_BINARY_DIR}/include/nlohmann)
add_library(nlohmann_json INTERFACE)
target_include_directories(nlohmann_json SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/include)

# GoogleTest is compiled from source, since a packaged one has another standard library and no sanitizers.
function(hg_add_googletest)
  find_path(
    HG_GOOGLETEST_DIR googletest/src/gtest-all.cc
    PATHS /usr/src/googletest ${HG_DOWNLOADS}/googletest-1.15.2
    NO_DEFAULT_PATH
  )
  if(NOT HG_GOOGLETEST_DIR)
    message(FATAL_ERROR "GoogleTest is missing. Set HG_GOOGLETEST_DIR to its sources, or run `npm test`.")
  endif()
  set(gtest ${HG_GOOGLETEST_DIR}/googletest)
  set(gmock ${HG_GOOGLETEST_DIR}/googlemock)
  add_library(googletest STATIC ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc ${gmock}/src/gmock_main.cc)
  target_include_directories(googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})
  target_compile_options(googletest PRIVATE -w)
endfunction()
