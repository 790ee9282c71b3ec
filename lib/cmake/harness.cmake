# The harness, which another project gets as rflab::harness, and the kit of files that it reads.
include(cmake/harness-dependencies.cmake)
include(cmake/paper.cmake)
find_path(RFLAB_KATEX katex.min.js PATH_SUFFIXES share/javascript/katex lib/node_modules/katex/dist)
if(NOT RFLAB_KATEX)
  set_property(GLOBAL APPEND PROPERTY RFLAB_HARNESS_MISSING KaTeX)
endif()
if(RFLAB_HARNESS_MISSING OR NOT RFLAB_KATEX)
  return()
endif()

set(harness_parts plot harness claims report commands)
foreach(part IN LISTS harness_parts)
  add_library(rflab_${part} STATIC EXCLUDE_FROM_ALL)
endforeach()
foreach(part plot harness claims report)
  rflab_sources(rflab_${part} rflab/${part} EXCLUDE /internal/scanner/)
endforeach()
# These commands serve any paper. The others run our methods, and only rflab has them. Nothing
# refers to a command, so the linker must be made to keep it.
file(GLOB_RECURSE method_commands CONFIGURE_DEPENDS rflab/cli/*.cpp)
set(paper_commands ${method_commands})
set(for_any_paper "/(accept|check|clean|command|diff|list|main|plot|program|report|run|run_arguments|sweep|worker)\\.cpp$")
list(FILTER paper_commands INCLUDE REGEX ${for_any_paper})
list(FILTER method_commands EXCLUDE REGEX ${for_any_paper})
target_sources(rflab_commands PRIVATE ${paper_commands})
add_library(rflab_method_commands OBJECT EXCLUDE_FROM_ALL ${method_commands})
rflab_unity(rflab_commands)
rflab_unity(rflab_method_commands)

# Bookkeeping and command lines are not hot, and -O1 builds them in far less time.
rflab_precompile(rflab_plot <nlohmann/json.hpp>)
foreach(part IN LISTS harness_parts ITEMS method_commands)
  rflab_settings(rflab_${part})
  target_compile_options(rflab_${part} PRIVATE -O1)
  set_target_properties(rflab_${part} PROPERTIES EXPORT_NAME ${part}_library)
  if(NOT part STREQUAL plot AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(rflab_${part} REUSE_FROM rflab_plot)
  endif()
endforeach()
target_link_libraries(rflab_plot PUBLIC rflab_library nlohmann_json::nlohmann_json)
target_link_libraries(rflab_harness PUBLIC rflab_plot)
target_link_libraries(rflab_claims PUBLIC rflab_harness PRIVATE tomlplusplus::tomlplusplus)
target_link_libraries(rflab_report PUBLIC rflab_claims
                      PRIVATE tomlplusplus::tomlplusplus PkgConfig::RFLAB_MARKDOWN PkgConfig::RFLAB_CRYPTO)
target_link_libraries(rflab_commands PUBLIC rflab_report PRIVATE Boost::program_options)
target_link_libraries(rflab_method_commands PRIVATE rflab_harness)

add_library(rflab_for_papers INTERFACE)
add_library(rflab::harness ALIAS rflab_for_papers)
set_target_properties(rflab_for_papers PROPERTIES EXPORT_NAME harness)
target_link_libraries(rflab_for_papers INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:rflab_commands>>)

# The scanner writes the dependency graphs. It must read a source before the compiler does, or an
# edit during the build would pass for built. So it has its own copy of the few functions that it uses.
file(GLOB scanner_sources CONFIGURE_DEPENDS rflab/harness/internal/scanner/*.cpp)
add_executable(rflab_scanner EXCLUDE_FROM_ALL ${scanner_sources} rflab/core/text.cpp rflab/io/files.cpp
               rflab/io/process.cpp rflab/io/temporaries.cpp rflab/harness/listing.cpp
               rflab/harness/internal/cpp_tokens.cpp)
add_executable(rflab::scanner ALIAS rflab_scanner)
set_target_properties(rflab_scanner PROPERTIES OUTPUT_NAME rflab-scanner EXPORT_NAME scanner
                      UNITY_BUILD ${RFLAB_UNITY} UNITY_BUILD_BATCH_SIZE 6 INSTALL_RPATH_USE_LINK_PATH ON)
rflab_settings(rflab_scanner)
target_compile_features(rflab_scanner PRIVATE cxx_std_23)
target_compile_options(rflab_scanner PRIVATE -O1)
target_include_directories(rflab_scanner PRIVATE .)
target_link_libraries(rflab_scanner PRIVATE nlohmann_json::nlohmann_json PkgConfig::RFLAB_CRYPTO)
target_link_options(rflab_scanner PRIVATE -static-libstdc++ -static-libgcc)

# The kit: the report's page, KaTeX, the libraries' versions and the graph of these sources.
set(kit ${CMAKE_CURRENT_BINARY_DIR}/kit)
set_property(GLOBAL PROPERTY RFLAB_KIT ${kit})
file(CONFIGURE OUTPUT ${kit}/built-with.json CONTENT [[{
  "compiler": "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_BUILD_TYPE}",
  "boost": "${Boost_VERSION}",
  "hdf5": "${HDF5_VERSION}",
  "highway": "${RFLAB_HIGHWAY_VERSION}",
  "libvips": "${RFLAB_VIPS_VERSION}",
  "tbb": "${TBB_VERSION}",
  "xtensor": "${xtensor_VERSION}"
}
]])
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rflab/report/page ${kit}/page SYMBOLIC)
file(CREATE_LINK ${RFLAB_KATEX} ${kit}/katex SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${kit}/sources SYMBOLIC)
add_custom_target(rflab_library_graph VERBATIM COMMENT "Scanning the library's sources"
                  COMMAND rflab_scanner library ${kit}/library-graph.cbor ${CMAKE_CURRENT_SOURCE_DIR}
                  BYPRODUCTS ${kit}/library-graph.cbor)
