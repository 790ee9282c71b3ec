find_package(Boost 1.74 REQUIRED CONFIG)
find_path(RFLAB_XTENSOR_BLAS xtensor-blas/xlinalg.hpp REQUIRED)
find_path(RFLAB_JSON_HEADERS nlohmann/json.hpp REQUIRED)

# The methods: what another project gets as rflab::rflab.
add_library(rflab_library STATIC)
add_library(rflab::rflab ALIAS rflab_library)
set_target_properties(rflab_library PROPERTIES OUTPUT_NAME rflab EXPORT_NAME rflab
                      POSITION_INDEPENDENT_CODE ON)
set(library_folders core io image symmetry ica filters fields perception registration rivals)
list(TRANSFORM library_folders PREPEND rflab/)
rflab_sources(rflab_library ${library_folders})
rflab_settings(rflab_library)
rflab_precompile(rflab_library)
target_compile_features(rflab_library PUBLIC cxx_std_23)
target_compile_options(rflab_library PRIVATE -fno-math-errno -fno-semantic-interposition)
target_include_directories(rflab_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(rflab_library SYSTEM PRIVATE ${RFLAB_XTENSOR_BLAS} ${Boost_INCLUDE_DIRS}
                           ${RFLAB_JSON_HEADERS})
target_link_libraries(rflab_library PUBLIC xtensor
                      PRIVATE TBB::tbb PkgConfig::RFLAB_BLAS HDF5::HDF5
                              PkgConfig::RFLAB_VIPS PkgConfig::RFLAB_TIFF ${RFLAB_NETPBM}
                              PkgConfig::RFLAB_JPEG PkgConfig::RFLAB_PNG ${RFLAB_MATIO}
                              PkgConfig::RFLAB_SOUND PkgConfig::RFLAB_HIGHWAY PkgConfig::RFLAB_CRYPTO
                              PkgConfig::RFLAB_EXIF PkgConfig::RFLAB_ZIP)
set_source_files_properties(rflab/core/version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS RFLAB_VERSION="${PROJECT_VERSION}")

# Only two files see OpenCV's headers.
find_path(RFLAB_OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
set_source_files_properties(rflab/image/resample.cpp rflab/image/fourier.cpp PROPERTIES
                            COMPILE_OPTIONS -isystem${RFLAB_OPENCV_HEADERS})
target_link_libraries(rflab_library PRIVATE ${RFLAB_OPENCV_IMGPROC} ${RFLAB_OPENCV_CORE})

include(cmake/harness.cmake)
include(cmake/install.cmake)
