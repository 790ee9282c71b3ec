cmake_minimum_required(VERSION 4.4)
project(rflab VERSION 2.2.0 LANGUAGES CXX
        DESCRIPTION "Replications of two papers on receptive fields, and their methods")

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR " rflab needs GCC 16, not ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
                      "conda-forge has it: see \"Installing\" in ${PROJECT_SOURCE_DIR}/lib/README.md")
endif()

option(RFLAB_PROGRAM "Build the rflab program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(RFLAB_TESTS "Add the test targets" ${PROJECT_IS_TOP_LEVEL})
option(RFLAB_UNITY "Compile a folder's files together: a quicker first build, slower edits" ON)
option(RFLAB_WERROR "Treat compiler warnings as errors" OFF)
option(RFLAB_ASSERTIONS "Check every index into an array or a standard container" OFF)
option(RFLAB_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(lib/cmake/dependencies.cmake)
include(lib/cmake/targets.cmake)

add_subdirectory(lib)
if(RFLAB_PROGRAM)
  add_subdirectory(experiments)
  if(RFLAB_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
