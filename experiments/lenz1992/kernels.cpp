// Figs. 31 and 32: the kernels learned from a textured image. The paper sees two perpendicular edge
// filters among those of the transformed system.
//
// We fit each kernel with a soft straight edge through its centre.
#include "lenz1992/kernels.hpp"

#include "lenz1992/image_banks.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::kernels {
namespace {

using namespace on_images;

constexpr Count fur_samples = variant_of(samples, samples.name, 2500);

/// Row d is an edge that runs d degrees counter-clockwise from the horizontal.
Matrix edge_templates(size_t side) {
  const Vector places = xt::linspace<double>(-2, 2, side);
  Matrix edges = zeros(180, side * side);
  for (size_t degrees = 0; degrees < 180; ++degrees) {
    const double angle = static_cast<double>(degrees) * std::numbers::pi / 180;
    for (size_t l = 0; l < side * side; ++l) {
      edges(degrees, l) =
          std::tanh(places(l % side) * std::sin(angle) + places(l / side) * std::cos(angle));
    }
  }
  return unit_rows(edges);
}

Record compute(Context& context) {
  Record record;
  const auto measure = [&](const std::string& key, const std::string& label, const Matrix& bank) {
    std::vector<EdgeFit> fits = edge_fits(bank);
    std::ranges::sort(fits, std::greater(), &EdgeFit::likeness);
    record.metric(key + "_edge_likeness", fits[1].likeness,
                  "Cosine of the second most edge-like kernel with an ideal edge, " + label,
                  Hold::spread());
    record.metric(key + "_edge_angle",
                  90 - std::abs(90 - std::abs(fits[0].degrees - fits[1].degrees)),
                  "Degrees between the two most edge-like kernels, " + label, Hold::spread());
  };
  for (const System system : paper_systems) {
    const auto bank = [&](const Source& source) {
      return trained(context, {source, context[fur_samples]})[system].bank;
    };
    measure(keys[system], labels[system], bank(source_of_seed(context)));
    if (context.keeps_arrays) record.array(keys[system], bank(named_source(context, "fur")));
  }
  measure("random", "random filters", random_bank(context));
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.kernels",
     .reproduces = "Figs. 31-32",
     .summary = "Whether two of the kernels learned from a texture are perpendicular edges",
     .inputs = photograph_names,
     .parameters = {fur_samples, size, filters},
     .compute = compute,
     .draw = draw}};

}  // namespace

std::vector<EdgeFit> edge_fits(const Matrix& bank) {
  const Matrix edges = edge_templates(as_kernels(bank).shape(1));
  const Matrix likeness = xt::abs(product(bank, transposed(edges)));
  std::vector<EdgeFit> fits(bank.shape(0));
  for (size_t k = 0; k < fits.size(); ++k) {
    const auto by_angle = row(likeness, k);
    const auto best = std::ranges::max_element(by_angle);
    fits[k] = {*best, static_cast<double>(best - by_angle.begin())};
  }
  return fits;
}

}  // namespace rflab::lenz::kernels
