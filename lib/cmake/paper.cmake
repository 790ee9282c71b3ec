# rflab_add_paper(NAME [DIRECTORY folder] [SUMMARY text] [INPUTS folder] [SOURCES files...])
#
# Builds the program NAME, which runs, checks and reports the experiments in DIRECTORY/experiments
# against DIRECTORY/paper and DIRECTORY/results/baseline.toml. lib/examples/README.md is the manual.
function(rflab_add_paper name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY;SUMMARY;INPUTS" SOURCES)
  get_property(missing GLOBAL PROPERTY RFLAB_HARNESS_MISSING)
  get_property(kit GLOBAL PROPERTY RFLAB_KIT)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rflab_add_paper does not take ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT TARGET rflab::harness)
    message(FATAL_ERROR "rflab's harness was not installed, or lacks these packages: ${missing}")
  endif()
  get_filename_component(root "${arg_DIRECTORY}" ABSOLUTE)
  if(NOT arg_SUMMARY)
    set(arg_SUMMARY "${name} replicates a paper, and says which of its claims hold.")
  endif()
  if(NOT arg_INPUTS)
    set(arg_INPUTS inputs)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/experiments/*.cpp ${root}/experiments/*.hpp
       ${root}/experiments/*.h)
  if(NOT sources OR NOT IS_DIRECTORY ${root}/paper/claims)
    message(FATAL_ERROR "${root} needs experiments/*.cpp and paper/claims/")
  endif()
  set(extra_files "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND extra_files ${source})
  endforeach()

  # Who the program is. It is a target of its own, so that tests can link it too.
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}-paper)
  file(CONFIGURE OUTPUT ${generated}/paper.cpp @ONLY CONTENT [==[
#include "rflab/harness/resources.hpp"

const rflab::Paper& rflab::paper() {
  static constexpr unsigned char code_graph[]{
#embed "code-graph.cbor"
  };
  static const Paper paper{R"=(@name@)=", R"=(@arg_SUMMARY@)=", R"=(@arg_INPUTS@)=", code_graph};
  return paper;
}
]==])
  add_library(${name}_paper OBJECT ${generated}/paper.cpp)
  set_source_files_properties(${generated}/paper.cpp PROPERTIES OBJECT_DEPENDS ${generated}/code-graph.cbor)
  target_compile_options(${name}_paper PRIVATE -Wno-c++26-extensions) # #embed
  target_link_libraries(${name}_paper PRIVATE $<COMPILE_ONLY:rflab::harness>)
  set_target_properties(${name}_paper PROPERTIES EXPORT_COMPILE_COMMANDS OFF CXX_SCAN_FOR_MODULES OFF)

  # The scanner runs in every build, and learns from CMake's file API how the program is put together.
  cmake_file_api(QUERY API_VERSION 1 CODEMODEL 2.9 CMAKEFILES 1)
  add_custom_target(${name}_code_graph VERBATIM COMMENT "Scanning the sources of ${name}"
                    COMMAND rflab::scanner paper ${generated}/code-graph.cbor ${kit}/library-graph.cbor ${root}
                            ${CMAKE_BINARY_DIR} ${name} --config=$<CONFIG> ${extra_files}
                    DEPENDS ${extra_files} $<GENEX_EVAL:$<TARGET_PROPERTY:${name},RFLAB_GENERATED_SOURCES>>
                    BYPRODUCTS ${generated}/code-graph.cbor ${generated}/commit.txt)
  add_dependencies(${name}_paper ${name}_code_graph)
  if(TARGET rflab_library_graph)
    add_dependencies(${name}_code_graph rflab_library_graph)
    add_dependencies(rflab_library rflab_library_graph)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL rflab_scan_after_generators ${name})")

  add_executable(${name} ${sources} ${extra_files})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        INSTALL_RPATH_USE_LINK_PATH ON CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${name} PRIVATE ${root}/experiments)
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
  target_link_libraries(${name} PRIVATE ${name}_paper rflab::harness)
  rflab_bring_runtime(${name})

  # What the program reads; harness/resources.cpp looks in these two places. In the build folder
  # they are links, so that an edited claim or article needs no rebuild.
  set(resources ${PROJECT_BINARY_DIR}/resources/${name})
  set(share share/${name})
  file(MAKE_DIRECTORY ${resources})
  foreach(path ${root}/paper ${root}/results ${root}/tests ${root}/experiments
               ${kit}/page ${kit}/katex ${kit}/built-with.json ${generated}/commit.txt)
    cmake_path(GET path FILENAME link)
    file(CREATE_LINK ${path} ${resources}/${link} SYMBOLIC)
  endforeach()
  install(TARGETS ${name} DESTINATION bin)
  install(FILES ${generated}/commit.txt DESTINATION ${share})
  install(DIRECTORY ${root}/paper DESTINATION ${share})
  install(DIRECTORY ${root}/tests DESTINATION ${share} OPTIONAL FILES_MATCHING PATTERN "*.cpp"
          PATTERN released EXCLUDE)
  install(FILES ${root}/results/baseline.toml ${root}/results/VERDICTS.md
          DESTINATION ${share}/results OPTIONAL)
  # Debian's KaTeX is made of links, so copy what they point to.
  file(GLOB files RELATIVE ${kit} ${kit}/built-with.json ${kit}/page/* ${kit}/katex/katex.min.*
       ${kit}/katex/fonts/*.woff2)
  foreach(file IN LISTS files)
    file(REAL_PATH ${kit}/${file} source)
    install(FILES ${source} DESTINATION ${share} RENAME ${file})
  endforeach()
endfunction()

# The system's C++ runtime may be older than the compiler's, as Debian 12's is, so the program brings
# the compiler's along. Linked statically it would be a second one beside that of the shared
# libraries, and an exception that passed through TBB would abort the program.
function(rflab_bring_runtime name)
  set(runtime ${CMAKE_CURRENT_BINARY_DIR}/${name}-runtime)
  file(MAKE_DIRECTORY ${runtime})
  foreach(library libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(REAL_PATH ${path} path)
    file(CREATE_LINK ${path} ${runtime}/${library} SYMBOLIC)
    install(FILES ${path} DESTINATION lib/${name} RENAME ${library})
  endforeach()
  set_target_properties(${name} PROPERTIES BUILD_RPATH ${runtime} INSTALL_RPATH $ORIGIN/../lib/${name})
endfunction()

# Makes the scan wait for the sources that the build generates, in the program or in a target that
# it links.
function(rflab_scan_after_generators name)
  get_target_property(libraries ${name} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries ${name}_paper)
  foreach(target ${name} ${libraries})
    if(NOT TARGET ${target})
      continue()
    endif()
    get_property(generators TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
      get_property(is_generated SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY GENERATED)
      if(is_generated AND target STREQUAL name)
        set_property(TARGET ${name} APPEND PROPERTY RFLAB_GENERATED_SOURCES ${source})
      elseif(is_generated)
        list(APPEND generators ${target})
      endif()
    endforeach()
    if(generators)
      add_dependencies(${name}_code_graph ${generators})
    endif()
  endforeach()
endfunction()
