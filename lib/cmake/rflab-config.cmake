# find_package(rflab) gives the methods as rflab::rflab, and rflab::harness with rflab_add_paper.
include(${CMAKE_CURRENT_LIST_DIR}/dependency-paths.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/rflab-targets.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/harness-dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/paper.cmake)
if(NOT RFLAB_HARNESS_MISSING)
  include(${CMAKE_CURRENT_LIST_DIR}/rflab-harness-targets.cmake OPTIONAL)
  cmake_path(SET RFLAB_KIT NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/@kit_from_package@")
  set_property(GLOBAL PROPERTY RFLAB_KIT ${RFLAB_KIT})
endif()
