// A user's dataset, with the conventions of the programs that write HDF5: MATLAB and netCDF.
#include <cmath>

#include "rflab/io/internal/data_formats.hpp"
#include "rflab/io/internal/hdf5_storage.hpp"

namespace rflab {
namespace {

/// Empty if MATLAB did not write it.
std::string matlab_class(const Hdf5Reader& file, const std::string& name) {
  const auto notes = file.attributes(name);
  if (notes.contains("MATLAB_empty")) return "empty";
  return notes.contains("MATLAB_class") ? file.attribute<std::string>("MATLAB_class", name) : "";
}

/// MATLAB stores letters and objects as integers too.
bool is_numeric_class(const std::string& kind) {
  return kind.empty() || kind == "double" || kind == "single" || kind == "logical" ||
         kind.starts_with("int") || kind.starts_with("uint");
}

std::vector<double> numbers_in_attribute(hid_t dataset, const char* name, const Path& path) {
  if (H5Aexists(dataset, name) <= 0) return {};
  const hdf5::Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT), path);
  std::vector<double> numbers(
      H5Sget_simple_extent_npoints(hdf5::Handle(H5Aget_space(attribute), path)));
  require(numbers.empty() || H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) >= 0,
          "its attribute {} is not a number", name);
  return numbers;
}

/// 2^bits if netCDF's _Unsigned says that the signed integers stand for unsigned ones, and else 0.
double get_unsigned_modulus(const Hdf5Reader& file, const std::string& name, hid_t dataset) {
  const auto attributes = file.attributes(name);
  const auto entry = attributes.find("_Unsigned");
  const auto* text = entry == attributes.end() ? nullptr : std::get_if<std::string>(&entry->second);
  const hdf5::Handle type(H5Dget_type(dataset), file.path());
  if (text == nullptr || regex_groups("(?i)^true$", *text).empty() ||
      H5Tget_class(type) != H5T_INTEGER)
    return 0;
  return std::ldexp(1, 8 * H5Tget_size(type));
}

/// Follows the CF conventions, which mark missing values in the stored units.
void apply_conventions(Data& data, const Hdf5Reader& file, const std::string& name) {
  const Path& path = file.path();
  const hdf5::Handle dataset = hdf5::open_numbers(file, name);
  const double modulus = get_unsigned_modulus(file, name, dataset),
               precision = file.precision(name);
  const auto to_unsigned = [&](double value) { return value < 0 ? value + modulus : value; };
  const auto read_numbers = [&](const char* attribute) {
    std::vector<double> numbers = numbers_in_attribute(dataset, attribute, path);
    std::ranges::transform(numbers, numbers.begin(), to_unsigned);
    return numbers;
  };
  double fill = 0;
  hdf5::checked(
      H5Pget_fill_value(hdf5::Handle(H5Dget_create_plist(dataset), path), H5T_NATIVE_DOUBLE, &fill),
      path);
  std::vector<double> markers = read_numbers("_FillValue");
  markers.append_range(read_numbers("missing_value"));
  // A small one, such as 0 or -1, may well be a measurement too.
  if (std::abs(fill) >= 999) markers.push_back(to_unsigned(fill));
  double low = -HUGE_VAL, high = HUGE_VAL;
  if (const auto range = read_numbers("valid_range"); !range.empty()) {
    require(range.size() == 2, "its valid_range is not two numbers");
    std::tie(low, high) = std::pair(range[0], range[1]);
  }
  for (const double bound : read_numbers("valid_min")) low = bound;
  for (const double bound : read_numbers("valid_max")) high = bound;

  if (modulus > 0 || !markers.empty() || std::isfinite(low) || std::isfinite(high)) {
    with_elements(data, [&](auto values) {
      for (auto& value : values) {
        value = to_unsigned(value);
        // An attribute is often stored more precisely than the values.
        const double tolerance = std::isfinite(value) ? std::abs(value) * precision : 0;
        const auto is_marker = [&](double marker) {
          return value == marker || std::abs(value - marker) <= tolerance;
        };
        if (value < low - tolerance || value > high + tolerance ||
            std::ranges::any_of(markers, is_marker))
          value = NAN;
      }
    });
  }
  const auto scales = numbers_in_attribute(dataset, "scale_factor", path);
  const auto offsets = numbers_in_attribute(dataset, "add_offset", path);
  if (scales.empty() && offsets.empty()) {
    if (!data.is_from_matlab) data.fill = fill;
    return;
  }
  require(scales.size() <= 1 && offsets.size() <= 1,
          "its scale_factor or add_offset is not one number");
  const double scale = scales.empty() ? 1 : scales[0], offset = offsets.empty() ? 0 : offsets[0];
  with_elements(data, [&](auto values) {
    for (auto& value : values) value = value * scale + offset;
  });
}

}  // namespace

bool is_hdf5(const Path& path) {
  hdf5::file_access(path);
  return hdf5::checked(H5Fis_hdf5(path.c_str()), path) > 0;
}

Contents hdf5_contents(const Path& path) {
  const Hdf5Reader file(path);
  Contents contents;
  for (const std::string& name : file.datasets()) {
    if (name.starts_with('#')) continue;  // MATLAB's own
    const hid_t opened = H5Dopen2(file.id(), name.c_str(), H5P_DEFAULT);
    if (opened < 0) {  // a broken link, perhaps: reading it will say
      contents.emplace_back("/" + name, Shape{SIZE_MAX});
    } else if (hdf5::holds_numbers(hdf5::Handle(opened, path), path) &&
               is_numeric_class(matlab_class(file, name))) {
      contents.emplace_back("/" + name, file.shape(name));
    }
  }
  return contents;
}

std::vector<Path> hdf5_files_behind(const DataLocation& location) {
  std::vector<Path> files{location.file};
  for (const Path& file : hdf5::storage_of(location.file, location.name)) {
    if (!equivalent(file, location.file)) files.push_back(proximate(file));
  }
  return files;
}

Data read_hdf5_data(const DataLocation& location, bool transpose) {
  const Path& path = location.file;
  const std::string& name = location.name;
  const std::string subject = std::format("{}:{}", path.string(), name);
  const Hdf5Reader file(path);
  const Shape stored = file.shape(name);
  const std::string kind = matlab_class(file, name);
  require(is_numeric_class(kind), "{}: it is not numbers, but MATLAB's '{}'", subject, kind);
  // MATLAB writes its columns as HDF5's rows.
  const bool is_reversed = kind.empty() == transpose;
  with_context(subject, [&] {
    require_room_for(is_reversed ? Shape(stored.rbegin(), stored.rend()) : stored);
  });
  hdf5::storage_of(path, name);

  const size_t size = std::ranges::fold_left(stored, 1UZ, std::multiplies());
  const double precision = file.precision(name);
  Data data = with_context(subject, [&] {
    return new_data(is_reversed ? Shape{1, size} : stored, precision >= 0x1p-24);
  });
  with_elements(data, [&](auto values) {
    file.read_block(name, Shape(stored.size(), 0), stored, values.data(), false);
  });
  data.shape = stored;
  data.is_from_matlab = !kind.empty();
  with_context(subject, [&] {
    if (is_reversed) reverse_axes(data);
    apply_conventions(data, file, name);
  });
  return data;
}

}  // namespace rflab
