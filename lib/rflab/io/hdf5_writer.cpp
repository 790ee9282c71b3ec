#include <ranges>

#include "rflab/core/version.hpp"
#include "rflab/io/internal/hdf5_calls.hpp"

namespace rflab {

using hdf5::checked;
using hdf5::Handle;

static Handle text_type(const Path& path) {
  Handle type(H5Tcopy(H5T_C_S1), path);
  checked(H5Tset_size(type, H5T_VARIABLE), path);
  checked(H5Tset_cset(type, H5T_CSET_UTF8), path);
  return type;
}

static Handle new_dataset(hid_t file, const std::string& name, const Shape& shape, hid_t type,
                          const Path& path) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE), path);
  checked(H5Pset_create_intermediate_group(links, 1), path);
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE), path);
  checked(H5Pset_obj_track_times(properties, false),
          path);  // so that equal contents give equal bytes
  return {H5Dcreate2(file, name.c_str(), type, hdf5::new_space(shape, path), links, properties,
                     H5P_DEFAULT),
          path};
}

Hdf5Writer::Hdf5Writer(const Path& path, std::string_view kind) : pending_(path) {
  const Handle access = hdf5::file_access(path);
  file_ =
      checked(H5Fcreate(pending_.temporary().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access), path);
  attribute("format_version", format_version);
  attribute("kind", std::string(kind));
  attribute("program_version", std::string(version()));
}

Hdf5Writer::~Hdf5Writer() {
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5Writer::attribute(const std::string& name, const Attribute& value,
                           const std::string& object) {
  const Path& path = pending_.destination();
  const auto put = [&](hid_t type, const void* bytes) {
    const Handle space = hdf5::new_space({}, path);
    const Handle created(H5Acreate_by_name(file_, object.c_str(), name.c_str(), type, space,
                                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                         path);
    checked(H5Awrite(created, type, bytes), path);
  };
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    put(H5T_NATIVE_INT64, integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    put(H5T_NATIVE_DOUBLE, real);
  } else {
    const char* text = std::get<std::string>(value).c_str();
    put(text_type(path), static_cast<const void*>(&text));
  }
}

void Hdf5Writer::create(const std::string& name, const Shape& shape, Element element) {
  new_dataset(file_, name, shape, hdf5::native_type(element), pending_.destination());
}

void Hdf5Writer::write_texts(const std::string& name, const std::vector<std::string>& texts) {
  const Path& path = pending_.destination();
  const Handle type = text_type(path),
               dataset = new_dataset(file_, name, {texts.size()}, type, path);
  const std::vector<const char*> starts(std::from_range,
                                        texts | std::views::transform(&std::string::c_str));
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                   static_cast<const void*>(starts.data())),
          path);
  checked(H5Dflush(dataset), path);
}

void Hdf5Writer::write_elements(const std::string& name, const Shape& offset, const Shape& extent,
                                Element element, const void* values) {
  if (std::ranges::contains(extent, 0U)) return;
  const Path& path = pending_.destination();
  const Handle dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), path);
  const Handle stored = hdf5::block_of(dataset, offset, extent, path);
  const Handle given = hdf5::new_space(extent, path);
  checked(H5Dwrite(dataset, hdf5::native_type(element), given, stored, H5P_DEFAULT, values), path);
  checked(H5Dflush(dataset), path);  // a small write waits in a buffer, where it cannot fail
  pending_.start_writeback();
}

const AtomicFileWriter& Hdf5Writer::close() {
  checked(H5Fflush(file_, H5F_SCOPE_LOCAL), pending_.destination());
  checked(H5Fclose(std::exchange(file_, -1)), pending_.destination());
  return pending_;
}

}  // namespace rflab
