# The toolchain for this machine: the compiler in CXX, or else Clang, version 19 first. Both targets use libc++.
if("$ENV{CXX}" STREQUAL "")
  find_program(
    CMAKE_CXX_COMPILER
    NAMES clang++-19 clang++
    HINTS /opt/homebrew/opt/llvm@19/bin /usr/local/opt/llvm@19/bin /opt/homebrew/opt/llvm/bin /usr/local/opt/llvm/bin
  )
  if(NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR "Clang 19 is missing. Set CXX to it, or let `npm test` install it.")
  endif()
endif()
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
