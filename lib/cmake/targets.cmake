# rflab_sources(TARGET DIRECTORY... [EXCLUDE regex]) adds every .cpp under the directories, so that
# a new file edits no other.
function(rflab_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  target_sources(${target} PRIVATE ${sources})
  rflab_unity(${target})
endfunction()

# Most of a file's compile time goes on library templates that its neighbours use too, so with
# RFLAB_UNITY up to ten files of one folder are compiled as one. Highway includes a file once for
# each instruction set, so files that use it stay apart, as do the few that share nothing.
function(rflab_unity target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RFLAB_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_RELOCATABLE ON)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} stays_apart REGEX
         "hwy/foreach_target.h|<xtensor-blas/|^RFLAB_FORMAT_BODY|DOCTEST_CONFIG_IMPLEMENT|cli::run_program")
    if(NOT stays_apart)
      cmake_path(GET source PARENT_PATH folder)
      string(REGEX REPLACE "/internal$" "" folder "${folder}")
      cmake_path(GET folder FILENAME folder)
      math(EXPR batch "(0${count_${folder}}) / 10")
      math(EXPR count_${folder} "0${count_${folder}} + 1")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
    elseif(stays_apart MATCHES "hwy" AND NOT CMAKE_BUILD_TYPE STREQUAL Release)
      # Without optimisation, GCC cannot see that the arguments of Highway's intrinsics are constant.
      set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# The project's warnings, assertions and sanitizers.
function(rflab_settings target)
  # The last three guess, and guess wrong: inside the standard containers, and at a function that
  # takes a temporary name and returns a reference. The assertions and sanitizers find real ones.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${RFLAB_WERROR}>:-Werror>
                         -Wno-missing-field-initializers
                         -Wno-stringop-overflow -Wno-array-bounds -Wno-dangling-reference)
  if(RFLAB_ASSERTIONS)
    target_compile_definitions(${target} PUBLIC XTENSOR_ENABLE_ASSERT _GLIBCXX_ASSERTIONS)
  endif()
  if(RFLAB_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

# A precompiled header of the heavy includes that every file has, and of any others named.
function(rflab_precompile target)
  target_precompile_headers(${target} PRIVATE <rflab/core/internal/format_once.hpp>
                            <rflab/core/xtensor.hpp> <chrono> <filesystem> <functional> <map> <numbers>
                            <optional> <print> <random> <ranges> <span> <variant> ${ARGN})
endfunction()
