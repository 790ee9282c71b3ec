# `cmake --install` and the Debian package: the library and the harness, with their CMake package.
# rflab_add_paper installs the program.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rflab)

# The installed archives work only with the libraries that they were compiled against. This saves
# where those were found, so that a user's project finds them whatever else is on its PATH.
function(rflab_write_dependency_paths file)
  get_cmake_property(variables CACHE_VARIABLES)
  list(FILTER variables INCLUDE REGEX "^((HDF5|TBB|xtensor|xtl|Boost|boost_.*|nlohmann_json|tomlplusplus)_DIR|\
HDF5_C_(COMPILER_EXECUTABLE|INCLUDE_DIR|LIBRARY_.*)|PKG_CONFIG_EXECUTABLE|pkgcfg_lib_RFLAB_.*|\
RFLAB_(MATIO|NETPBM|OPENCV_CORE|OPENCV_IMGPROC))$")
  set(content "# Where rflab's build found its libraries. A value that the user has set stays.\n")
  foreach(variable IN LISTS variables)
    if(EXISTS "${${variable}}")
      string(APPEND content "if(EXISTS [=[${${variable}}]=])\n"
                            "  set(${variable} [=[${${variable}}]=] CACHE PATH \"As rflab was built\")\nendif()\n")
    endif()
  endforeach()
  if(NOT HDF5_DIR) # FindHDF5 prefers any package that has a CMake file, as conda's does
    string(APPEND content "set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)\n")
  endif()
  file(WRITE ${file} "${content}")
endfunction()

install(TARGETS rflab_library EXPORT rflab-targets)
install(DIRECTORY ${library_folders} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rflab
        FILES_MATCHING PATTERN "*.hpp" PATTERN internal EXCLUDE)
install(EXPORT rflab-targets NAMESPACE rflab:: DESTINATION ${package_folder})
write_basic_package_version_file(rflab-config-version.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH kit_from_package /${package_folder} /share/rflab)
rflab_write_dependency_paths(${CMAKE_CURRENT_BINARY_DIR}/dependency-paths.cmake)
configure_file(cmake/rflab-config.cmake rflab-config.cmake @ONLY)
install(FILES cmake/dependencies.cmake cmake/harness-dependencies.cmake cmake/paper.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/rflab-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/dependency-paths.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/rflab-config-version.cmake DESTINATION ${package_folder})

if(NOT RFLAB_PROGRAM OR NOT TARGET rflab::harness)
  return()
endif()

list(TRANSFORM harness_parts PREPEND rflab_)
install(TARGETS ${harness_parts} rflab_for_papers rflab_scanner EXPORT rflab-harness-targets
        RUNTIME DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rflab)
install(EXPORT rflab-harness-targets NAMESPACE rflab:: DESTINATION ${package_folder})
install(DIRECTORY rflab/plot rflab/harness DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rflab
        FILES_MATCHING PATTERN "*.hpp" PATTERN internal EXCLUDE)
install(FILES ${kit}/library-graph.cbor DESTINATION share/rflab) # the program brings the rest of the kit

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The rflab developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libxtensor-dev, libtbb-dev, libopenblas-dev, \
libhdf5-dev, libvips-dev, libtiff-dev, libjpeg-dev, libpng-dev, libnetpbm-dev, libmatio-dev, \
libsndfile1-dev, libexif-dev, libzip-dev, libopencv-imgproc-dev, \
libhwy-dev, libssl-dev, libboost-program-options-dev, nlohmann-json3-dev, libtomlplusplus-dev, \
libcmark-gfm-dev, libcmark-gfm-extensions-dev, pkg-config")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  include(CPack)
endif()
