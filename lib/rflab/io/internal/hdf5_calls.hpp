// What the HDF5 reader and writer share: owned handles, and errors turned into exceptions.
#pragma once

#include <hdf5.h>

#include "rflab/io/hdf5.hpp"

namespace rflab::hdf5 {

/// Returns `status`, unless it is negative: then throws the innermost cause on HDF5's error stack.
inline hid_t checked(hid_t status, const Path& file) {
  if (status >= 0) return status;
  std::string cause = "HDF5 gave no reason";
  const auto keep = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &cause);
  // The operating system's reason comes buried in a line of addresses and offsets.
  constexpr std::string_view marker = "error message = '";
  if (const size_t at = cause.find(marker); at != std::string::npos) {
    cause.erase(0, at + marker.size());
    cause.erase(std::min(cause.find('\''), cause.size()));
  }
  refuse("{}: {}", file.string(), cause);
}

class Handle {
 public:
  Handle(hid_t id, const Path& file) : id_(checked(id, file)) {}
  Handle(Handle&& other) noexcept : id_(other.id_) { H5Iinc_ref(id_); }
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// How every file is opened. Call it before anything else.
inline Handle file_access(const Path& file) {
  H5dont_atexit();  // its clean-up crashes on a file that a full disk kept from closing
  checked(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr), file);
  Handle access(H5Pcreate(H5P_FILE_ACCESS), file);
  // A notebook may hold an input, and not every file system has locks.
  checked(H5Pset_file_locking(access, false, true), file);
  return access;
}

inline bool holds_numbers(hid_t dataset, const Path& file) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset), file));
  return kind == H5T_INTEGER || kind == H5T_FLOAT;
}

inline hid_t native_type(Element element) {
  if (element == Element::int64) return H5T_NATIVE_INT64;
  return element == Element::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

inline Handle new_space(const Shape& shape, const Path& file) {
  const std::vector<hsize_t> extent(std::from_range, shape);
  return {H5Screate_simple(extent.size(), extent.data(), nullptr), file};
}

/// A dataset's space, with a block of it selected.
inline Handle block_of(hid_t dataset, const Shape& offset, const Shape& extent, const Path& file) {
  Handle space(H5Dget_space(dataset), file);
  if (extent.empty()) return space;
  const std::vector<hsize_t> start(std::from_range, offset), count(std::from_range, extent);
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr),
          file);
  return space;
}

}  // namespace rflab::hdf5
