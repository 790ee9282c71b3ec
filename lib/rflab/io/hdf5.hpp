// Plain HDF5 files. Every failure is an InputError that names the file and the cause.
// Use them from one thread at a time: not every build of HDF5 is thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "rflab/core/error.hpp"
#include "rflab/core/limits.hpp"
#include "rflab/core/tensor.hpp"
#include "rflab/io/files.hpp"

namespace rflab {

/// The layout of the files that this program writes, and the newest that it reads.
inline constexpr std::int64_t format_version = 1;

using Attribute = std::variant<std::int64_t, double, std::string>;

enum class Element { float32, float64, int64 };

template <class T>
constexpr Element element_of() {
  static_assert(std::is_floating_point_v<T> || (std::is_integral_v<T> && sizeof(T) == 8));
  if (std::is_integral_v<T>) return Element::int64;
  return sizeof(T) == 4 ? Element::float32 : Element::float64;
}

class Hdf5Writer {
 public:
  /// Starts a file whose root attributes give its `kind`, the format and the program's version.
  /// Nothing appears at `path` before commit(). Equal contents give equal bytes.
  Hdf5Writer(const Path& path, std::string_view kind);
  ~Hdf5Writer();

  void attribute(const std::string& name, const Attribute& value, const std::string& object = "/");

  /// Writes a whole tensor. Groups named in `name`, as in "metrics/psnr", come into being.
  template <class Container>
  void write(const std::string& name, const Container& array) {
    const Shape shape = shape_of(array);
    create(name, shape, element_of<typename Container::value_type>());
    write_block(name, Shape(shape.size(), 0), shape, array.data());
  }

  void write_texts(const std::string& name, const std::vector<std::string>& texts);

  /// For a dataset too large to hold: create it, then fill it a block at a time.
  void create(const std::string& name, const Shape& shape, Element element);
  template <class T>
  void write_block(const std::string& name, const Shape& offset, const Shape& extent,
                   const T* values) {
    write_elements(name, offset, extent, element_of<T>(), values);
  }

  /// Closes the file, and returns it for the caller to commit.
  const AtomicFileWriter& close();
  void commit() { close().commit(); }

 private:
  void write_elements(const std::string& name, const Shape& offset, const Shape& extent,
                      Element element, const void* values);
  AtomicFileWriter pending_;
  std::int64_t file_;
};

class Hdf5Reader {
 public:
  /// Opens any HDF5 file.
  explicit Hdf5Reader(Path path);
  /// Opens a file of ours, and refuses one of another `kind` or of a newer format.
  Hdf5Reader(Path path, std::string_view kind);
  ~Hdf5Reader();
  Hdf5Reader(const Hdf5Reader&) = delete;
  Hdf5Reader& operator=(const Hdf5Reader&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }
  /// For HDF5's own calls.
  [[nodiscard]] std::int64_t id() const { return file_; }

  /// The attributes of an object that are single numbers or texts.
  [[nodiscard]] std::map<std::string, Attribute> attributes(const std::string& object = "/") const;
  /// T is std::int64_t, double or std::string.
  template <class T>
  [[nodiscard]] T attribute(const std::string& name, const std::string& object = "/") const {
    const auto all = attributes(object);
    const auto found = all.find(name);
    require(found != all.end() && std::holds_alternative<T>(found->second),
            "{}: the attribute '{}' is missing or of the wrong type", path_.string(), name);
    return std::get<T>(found->second);
  }

  /// Every dataset's name, without the leading slash, in alphabetical order.
  [[nodiscard]] std::vector<std::string> datasets() const;
  [[nodiscard]] Shape shape(const std::string& name) const;
  /// How far rounding to the stored type may have moved a value, relative to it; 0 for integers.
  [[nodiscard]] double precision(const std::string& name) const;

  /// Reads a whole dataset of any integer or float type: read<Matrix>("unmixing"). Refuses the
  /// wrong rank, what cannot fit in memory and, unless told otherwise, NaN and infinity.
  template <class Container>
  [[nodiscard]] Container read(const std::string& name, bool only_finite = true) const {
    using T = typename Container::value_type;
    const Shape extent = checked_shape(name, xt::get_rank<Container>::value, sizeof(T));
    auto array = Container::from_shape(extent);
    read_block(name, Shape(extent.size(), 0), extent, array.data(), only_finite);
    return array;
  }

  template <class T>
  void read_block(const std::string& name, const Shape& offset, const Shape& extent, T* values,
                  bool only_finite = true) const {
    read_elements(name, offset, extent, element_of<T>(), values, only_finite);
  }

 private:
  [[nodiscard]] Shape checked_shape(const std::string& name, size_t rank, size_t bytes) const;
  void read_elements(const std::string& name, const Shape& offset, const Shape& extent,
                     Element element, void* values, bool only_finite) const;
  Path path_;
  std::int64_t file_;
};

}  // namespace rflab
