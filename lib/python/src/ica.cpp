#include "rflab/ica/ica.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "call.hpp"

namespace rflab::python {
namespace {

nb::dict ica(nb::handle values, Count components, std::int64_t iterations, double tolerance,
             std::int64_t seed, Count threads) {
  nb::object array = real_array(values, "X");
  if (!view_of<float>(array) && !view_of<double>(array)) array = array.attr("copy")();
  const auto floats = view_of<float>(array);
  const Samples samples = floats ? Samples(*floats) : Samples(view_of<double>(array).value());

  require(tolerance >= 1e-6 && tolerance <= 0.1, "tol must be 1e-06 to 0.1, not {}", tolerance);
  const WhiteningOptions whitening{.components = checked("n_components", components)};
  const IcaOptions options{.gradient_tolerance = tolerance,
                           .max_iterations = checked("max_iter", iterations)};
  const Random random(checked_seed(seed));
  auto found = unlocked(
      threads, [&] { return independent_components(samples, whitening, options, random); });

  nb::dict fields;
  fields["shortfall"] =
      describe_source_count(found, [](size_t index) { return std::format("feature {}", index); });
  fields["flat_channels"] = found.flat_channels;
  fields["mean"] = to_numpy(std::move(found.mean));
  fields["unmixing"] = to_numpy(std::move(found.unmixing));
  fields["mixing"] = to_numpy(std::move(found.mixing));
  fields["sources"] = to_numpy(std::move(found.sources));
  fields["gaussian_sources"] = found.gaussian_sources;
  fields["iterations"] = found.summary.iterations;
  return fields;
}

}  // namespace

void define_ica(nb::module_& module) { define(module, "ica", ica); }

}  // namespace rflab::python
