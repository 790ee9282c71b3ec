#include <cmath>

#include "rflab/core/text.hpp"
#include "rflab/io/internal/hdf5_storage.hpp"

namespace rflab {

using hdf5::checked;
using hdf5::Handle;

namespace {

/// As checked(), with what to do about it. HDF5 tells the causes apart only in words.
hid_t with_advice(hid_t status, const Path& path) try {
  return checked(status, path);
} catch (const InputError& error) {
  const std::string_view message = error.what(), cause = message.substr(path.native().size());
  if (cause.contains("truncated") || cause.contains("addr overflow")) {
    refuse("{} (it was cut short, or is still being written or copied)", message);
  }
  if (cause.contains("already open for write")) {
    refuse("{} (a program is writing it, or crashed; if so, 'h5clear -s' repairs a copy)", message);
  }
  if (cause.contains("version")) {
    refuse("{} (it is damaged, or too new for HDF5 {}.{}: save it with h5py's default libver)",
           message, H5_VERS_MAJOR, H5_VERS_MINOR);
  }
  refuse("{} (the file is damaged)", message);
}

/// HDF5 shares a file that this process already has open, as through h5py, but only if both use
/// the same locking flags. It has no call that tells them, so each combination is tried.
hid_t open_read_only(const Path& path, hid_t access) {
  const Handle other_access(H5Pcopy(access), path);
  hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  for (const auto& [uses_locks, ignores_missing_locks] :
       {std::pair(true, true), std::pair(true, false), std::pair(false, false)}) {
    if (file >= 0) return file;
    checked(H5Pset_file_locking(other_access, uses_locks, ignores_missing_locks), path);
    file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, other_access);
  }
  // Repeated with `access`, so that the error is not about a lock.
  return file >= 0 ? file : with_advice(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), path);
}

/// Says why `name` did not open as a dataset.
[[noreturn]] void refuse_unopened(const Hdf5Reader& file, const std::string& name,
                                  const std::string& linked) {
  const std::string path = file.path().string(), wanted = name.starts_with('/') ? name : "/" + name;
  require(linked.empty(), "{}: {} is a link to {}, which is missing or cannot be read", path,
          wanted, linked);
  auto known = file.datasets();
  for (std::string& other : known) other.insert(0, "/");
  if (!std::ranges::contains(known, wanted))
    with_context(path, [&] { refuse_unknown("dataset", wanted, known); });
  H5L_info_t link{};
  H5Lget_info(file.id(), name.c_str(), &link, H5P_DEFAULT);
  require(link.type == H5L_TYPE_HARD, "{}: {} is a link to something that is not there", path,
          wanted);
  with_advice(H5Dopen2(file.id(), name.c_str(), H5P_DEFAULT), file.path());
  refuse("{}: {} is not a dataset", path, wanted);
}

void require_known_filters(hid_t dataset, const std::string& name, const Path& path) {
  const Handle properties(H5Dget_create_plist(dataset), path);
  for (int i = 0; i < H5Pget_nfilters(properties); ++i) {
    std::array<char, 64> label{};
    const H5Z_filter_t filter = H5Pget_filter2(properties, i, nullptr, nullptr, nullptr,
                                               label.size(), label.data(), nullptr);
    require(H5Zfilter_avail(filter) > 0,
            "{}: {} is compressed with '{}', which HDF5 lacks: save it uncompressed or with gzip",
            path.string(), name, label.data());
  }
}

std::string read_text(hid_t attribute, hid_t type, const Path& path) {
  if (H5Tis_variable_str(type) > 0) {
    char* text = nullptr;
    checked(H5Aread(attribute, type, static_cast<void*>(&text)), path);
    const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
    return text == nullptr ? "" : text;
  }
  std::vector<char> text(H5Tget_size(type) + 1);
  checked(H5Aread(attribute, type, text.data()), path);
  return text.data();
}

/// An HDF5 iteration callback that collects the names it is shown.
template <class Info>
herr_t collect_name(hid_t /*owner*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

}  // namespace

Handle hdf5::open_numbers(const Hdf5Reader& file, const std::string& name, std::set<Path>* passed) {
  struct Trail {
    std::set<Path>* passed;
    std::string linked;
  } trail{passed};
  const auto follow = [](const char* from, const char*, const char* to, const char* object,
                         unsigned*, hid_t, void* kept) {
    auto& [files, linked] = *static_cast<Trail*>(kept);
    if (files != nullptr) files->insert(from);
    linked = std::format("{}:{}", to, object);
    return 0;
  };
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS), file.path());
  checked(H5Pset_elink_cb(access, follow, &trail), file.path());
  const hid_t opened = H5Dopen2(file.id(), name.c_str(), access);
  if (opened < 0) refuse_unopened(file, name, trail.linked);
  Handle dataset(opened, file.path());
  require(holds_numbers(dataset, file.path()), "{}: {} holds neither integers nor floats",
          file.path().string(), name);
  return dataset;
}

Hdf5Reader::Hdf5Reader(Path path) : path_(std::move(path)) {
  require_readable(path_);
  const Handle access = hdf5::file_access(path_);
  require(checked(H5Fis_hdf5(path_.c_str()), path_) > 0, "{}: not an HDF5 file", path_.string());
  file_ = open_read_only(path_, access);
}

Hdf5Reader::Hdf5Reader(Path path, std::string_view kind) : Hdf5Reader(std::move(path)) {
  const auto root = attributes();
  require(root.contains("kind") && root.contains("format_version"),
          "{}: the wrong kind of HDF5 file: expected a {} written by rflab", path_.string(), kind);
  const auto format = attribute<std::int64_t>("format_version");
  require(format <= format_version,
          "{}: its format version is {}, newer than the {} that this rflab reads; upgrade rflab",
          path_.string(), format, format_version);
  const auto found = attribute<std::string>("kind");
  require(found == kind, "{}: the wrong kind of HDF5 file: expected a {}, found a {}",
          path_.string(), kind, found);
}

Hdf5Reader::~Hdf5Reader() { H5Fclose(file_); }

std::map<std::string, Attribute> Hdf5Reader::attributes(const std::string& object) const {
  const Handle owner(H5Oopen(file_, object.c_str(), H5P_DEFAULT), path_);
  std::vector<std::string> names;
  checked(H5Aiterate2(owner, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names), path_);
  std::map<std::string, Attribute> result;
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(owner, name.c_str(), H5P_DEFAULT), path_);
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), path_)) != 1) continue;
    const Handle type(H5Aget_type(attribute), path_);
    if (H5Tget_class(type) == H5T_INTEGER) {
      checked(H5Aread(attribute, H5T_NATIVE_INT64, &result[name].emplace<std::int64_t>()), path_);
    } else if (H5Tget_class(type) == H5T_FLOAT) {
      checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &result[name].emplace<double>()), path_);
    } else if (H5Tget_class(type) == H5T_STRING) {
      result[name] = read_text(attribute, type, path_);
    }
  }
  return result;
}

std::vector<std::string> Hdf5Reader::datasets() const {
  std::vector<std::string> names;
  with_advice(H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, collect_name, &names), path_);
  std::erase_if(names, [&](const std::string& name) {
    const hid_t group = H5Gopen2(file_, name.c_str(), H5P_DEFAULT);
    return group >= 0 && H5Gclose(group) >= 0;
  });
  return names;
}

Shape Hdf5Reader::shape(const std::string& name) const {
  const Handle space(H5Dget_space(hdf5::open_numbers(*this, name)), path_);
  std::vector<hsize_t> extent(checked(H5Sget_simple_extent_ndims(space), path_));
  checked(H5Sget_simple_extent_dims(space, extent.data(), nullptr), path_);
  return {extent.begin(), extent.end()};
}

double Hdf5Reader::precision(const std::string& name) const {
  const Handle type(H5Dget_type(hdf5::open_numbers(*this, name)), path_);
  if (H5Tget_class(type) != H5T_FLOAT) return 0;
  size_t mantissa_bits = 0;
  H5Tget_fields(type, nullptr, nullptr, nullptr, nullptr, &mantissa_bits);
  return std::ldexp(0.5, -static_cast<int>(mantissa_bits));
}

Shape Hdf5Reader::checked_shape(const std::string& name, size_t rank, size_t bytes) const {
  Shape extent = shape(name);
  require(rank == SIZE_MAX || extent.size() == rank,
          "{}: {} has {} dimensions ({}), and {} are needed", path_.string(), name, extent.size(),
          joined(extent, " x "), rank);
  require_memory(std::ranges::fold_left(extent, 1.0 * bytes, std::multiplies()),
                 std::format("{}: reading {}", path_.string(), name));
  return extent;
}

void Hdf5Reader::read_elements(const std::string& name, const Shape& offset, const Shape& extent,
                               Element element, void* values, bool only_finite) const {
  const size_t count = std::ranges::fold_left(extent, 1UZ, std::multiplies());
  if (count == 0) return;
  const Handle dataset = hdf5::open_numbers(*this, name);
  require_known_filters(dataset, name, path_);
  with_advice(H5Dread(dataset, hdf5::native_type(element), hdf5::new_space(extent, path_),
                      hdf5::block_of(dataset, offset, extent, path_), H5P_DEFAULT, values),
              path_);

  if (!only_finite || element == Element::int64) return;
  const auto first_not_finite = [&](const auto* first) -> size_t {
    return std::find_if(first, first + count, [](auto v) { return !std::isfinite(v); }) - first;
  };
  size_t bad = element == Element::float32 ? first_not_finite(static_cast<float*>(values))
                                           : first_not_finite(static_cast<double*>(values));
  if (bad == count) return;
  Shape place = offset;
  for (size_t axis = extent.size(); axis-- > 0; bad /= extent[axis])
    place[axis] += bad % extent[axis];
  refuse("{}: {} holds NaN or infinity, first at [{}]", path_.string(), name, joined(place, ", "));
}

}  // namespace rflab
