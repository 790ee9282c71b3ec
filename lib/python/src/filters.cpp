#include "arrays.hpp"
#include "call.hpp"
#include "rflab/filters/apply.hpp"
#include "rflab/filters/from_images.hpp"

namespace rflab::python {
namespace {

nb::object learn(nb::handle images, std::int64_t size, std::int64_t filters,
                 const std::string& rule, std::int64_t samples, const std::string& solver,
                 std::int64_t seed, Count threads) {
  const BankOptions options{
      .rule = rule_named(rule),
      .online = is_other("solver", solver, "batch", "online"),
      .size = checked("size", size, 2, max_patch_size),
      .filter_count = checked("filters", filters, 1, max_patch_size * max_patch_size - 1),
      .samples = checked("samples", samples),
      .seed = checked_seed(seed)};
  const Scenes scenes = scenes_in(images, "images");
  return to_numpy(
      unlocked(threads, [&] { return learn_bank(scenes.names, scenes.load, options).filters; }));
}

nb::dict apply_filters(nb::handle filters, nb::handle values, Count threads) {
  const Stack bank = tensor_of<3>(filters, "filters");
  ImageArray image(values, "image");
  FilteredImage found = unlocked(threads, [&] { return apply_bank(image.pixels(), bank); });
  nb::dict fields;
  fields["responses"] = to_numpy(std::move(found.responses));
  fields["restored"] = to_numpy(std::move(found.restored));
  fields["psnr"] = found.psnr;
  return fields;
}

}  // namespace

void define_filters(nb::module_& module) {
  define(module, "learn_filters", learn);
  define(module, "apply_filters", apply_filters);
}

}  // namespace rflab::python
