# What the library links. The installed package reads this file too.
enable_language(C) # FindHDF5 compiles a little C
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(xtensor REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RFLAB_BLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
pkg_check_modules(RFLAB_VIPS REQUIRED IMPORTED_TARGET GLOBAL vips-cpp)
pkg_check_modules(RFLAB_TIFF REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)
pkg_check_modules(RFLAB_JPEG REQUIRED IMPORTED_TARGET GLOBAL libjpeg)
pkg_check_modules(RFLAB_EXIF REQUIRED IMPORTED_TARGET GLOBAL libexif)
pkg_check_modules(RFLAB_PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(RFLAB_HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(RFLAB_CRYPTO REQUIRED IMPORTED_TARGET GLOBAL libcrypto)
pkg_check_modules(RFLAB_SOUND REQUIRED IMPORTED_TARGET GLOBAL sndfile)
pkg_check_modules(RFLAB_ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
# conda-forge's matio.pc and netpbm.pc each name a file that its packages lack.
find_library(RFLAB_MATIO matio REQUIRED)
find_library(RFLAB_NETPBM NAMES netpbm libnetpbm.so.11 NAMES_PER_DIR REQUIRED)
# Debian keeps OpenCV's CMake package with all of its modules, and two are enough.
find_library(RFLAB_OPENCV_CORE opencv_core REQUIRED)
find_library(RFLAB_OPENCV_IMGPROC opencv_imgproc REQUIRED)
