find_package(doctest REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS program_options)

add_executable(rflab_tests EXCLUDE_FROM_ALL)
set_target_properties(rflab_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
rflab_sources(rflab_tests . EXCLUDE /released/.*/)
# With the commands, the tests are the program of their toy experiments too; see support/main.cpp.
target_sources(rflab_tests PRIVATE "$<FILTER:$<TARGET_OBJECTS:rflab_commands>,EXCLUDE,/main\\.cpp>"
               ../lib/rflab/harness/internal/scanner/source_summary.cpp
               ../lib/rflab/harness/internal/scanner/graph_builder.cpp)
rflab_settings(rflab_tests)
rflab_precompile(rflab_tests <doctest/doctest.h>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_compile_options(rflab_tests PRIVATE -O1)
target_include_directories(rflab_tests PRIVATE .)
target_link_libraries(rflab_tests PRIVATE rflab_paper rflab_report Boost::program_options doctest::doctest HDF5::HDF5
                      PkgConfig::RFLAB_VIPS PkgConfig::RFLAB_TIFF PkgConfig::RFLAB_HIGHWAY ${RFLAB_MATIO} PkgConfig::RFLAB_SOUND PkgConfig::RFLAB_ZIP)
add_dependencies(rflab_tests rflab)

add_test(NAME literate COMMAND rflab_tests --test-suite-exclude=regression,slurm)
add_test(NAME regression COMMAND rflab_tests --test-suite=regression)
add_test(NAME package COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/run.sh ${PROJECT_BINARY_DIR})
add_test(NAME edits COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/edits.sh ${PROJECT_BINARY_DIR})
set_tests_properties(literate regression package edits PROPERTIES TIMEOUT 3600)

# The package test builds this example as its user would. Here it meets our warnings and the lint.
add_library(rflab_example OBJECT EXCLUDE_FROM_ALL)
rflab_sources(rflab_example ../lib/examples/own-paper/experiments)
rflab_settings(rflab_example)
target_link_libraries(rflab_example PRIVATE rflab_harness)
add_dependencies(rflab_tests rflab_example)
