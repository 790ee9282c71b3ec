// Section 3.2: neighbouring functions are 15 degrees or 10% apart, and those of a translation block
// share their orientation. The control for each measure is the basis of another family.
#include <complex>
#include <numbers>

#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/fields/field_shape.hpp"
#include "yang2007/bases.hpp"

namespace rflab::yang::bases {
namespace {

template <class Measure>
double median_of_components(const Model& model, const Measure& measure) {
  return median(parallel_map(model.basis.shape(1), [&](size_t k) -> double { return measure(k); }));
}

/// The correlation of a component's second function with its first as `window` sees it, wherever
/// that window stays within the first.
double copy_correlation(const Model& model, size_t component, const Window& window) {
  const size_t n = model.family.size;
  const Image first = converted<float>(basis_function(model, 0, component));
  const Matrix second = basis_function(model, 1, component);
  const double middle = (n - 1.0) / 2;
  const auto positions = sample_positions(window, n, {middle, middle});
  std::vector<double> moved, actual;
  for (size_t i = 0; i < positions.size(); ++i) {
    if (std::max(std::abs(positions[i].x - middle), std::abs(positions[i].y - middle)) > middle) {
      continue;
    }
    moved.push_back(interpolate(first, positions[i], Interpolation::cubic));
    actual.push_back(elements(second)[i]);
  }
  return correlation(moved, actual);
}

/// The median over the components of the value of one of a window's members, between `from` and
/// `to`, that best maps the first function onto the second.
double measured_step(const Model& model, double Window::* member, double from, double to) {
  return median_of_components(model, [&](size_t k) {
    constexpr int steps = 60;
    std::pair best(-1.0, from);
    for (int i = 0; i <= steps; ++i) {
      Window window;
      window.*member = std::lerp(from, to, static_cast<double>(i) / steps);
      best = std::max(best, {copy_correlation(model, k, window), window.*member});
    }
    return best.second;
  });
}

/// The mean angle in degrees between a component's functions and their common orientation.
double orientation_scatter(const Model& model, size_t component) {
  std::vector<std::complex<double>> doubled(model.basis.shape(0));
  std::complex<double> common;
  for (size_t m = 0; m < doubled.size(); ++m) {
    doubled[m] = std::polar(1.0, 2 * field_shape(basis_function(model, m, component)).direction);
    common += doubled[m];
  }
  double sum = 0;
  for (const auto& direction : doubled) sum += std::abs(std::arg(direction * conj(common))) / 2;
  return sum / doubled.size() * 180 / std::numbers::pi;
}

}  // namespace

double median_copy_correlation(const Model& model) {
  const Window& first = model.family.windows[0];
  const Window& second = model.family.windows[1];
  const Window step{second.degrees - first.degrees, second.dx - first.dx, second.dy - first.dy,
                    second.scale / first.scale};
  return median_of_components(model, [&](size_t k) { return copy_correlation(model, k, step); });
}

void record_arrangements(const Context& context, Record& record) {
  const Model& rotation = trained(context, Transform::rotation);
  const Model& translation = trained(context, Transform::translation);
  const Model& scale = trained(context, Transform::scale);
  const auto turn = [](const Model& model) {
    return measured_step(model, &Window::degrees, -30, 30);
  };
  const auto zoom = [](const Model& model) {
    return measured_step(model, &Window::scale, 0.7, 1.3) - 1;
  };
  const auto scatter = [](const Model& model) {
    return median_of_components(model, [&](size_t k) { return orientation_scatter(model, k); });
  };
  record.metric("rotation_sequence_length", basis_sequence(rotation, 0).size(),
                "Values in one rotation sequence");
  record.metric("rotation_step", turn(rotation),
                "Degrees counter-clockwise between neighbouring functions", Hold::spread());
  record.metric("turn_of_scale_basis", turn(scale), "The same for the scale basis", Hold::spread());
  record.metric("scale_step", zoom(scale), "Size of a function over that of the next, less 1",
                Hold::spread());
  record.metric("zoom_of_rotation_basis", zoom(rotation), "The same for the rotation basis",
                Hold::spread());
  record.metric("translation_orientation_scatter", scatter(translation),
                "Degrees by which the functions of a block stray from their common orientation",
                Hold::spread());
  record.metric("rotation_orientation_scatter", scatter(rotation),
                "The same for the rotation basis", Hold::spread());
}

}  // namespace rflab::yang::bases
