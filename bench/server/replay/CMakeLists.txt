# build/replay/replay needs only the C library, and libEGL once it runs. Of the core it compiles only the base.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB base CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/base/*.cpp)
set_target_properties(core PROPERTIES EXCLUDE_FROM_ALL ON)

add_executable(replay ${sources} ${base})
set_target_properties(replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(replay PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(replay PRIVATE nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(replay PRIVATE -static-libstdc++ -static-libgcc LINKER:--strip-all)
target_precompile_headers(replay REUSE_FROM standard_headers)
