#include "lenz1992/first_steps.hpp"

#include <ranges>

#include "rflab/filters/bank.hpp"
#include "rflab/filters/online.hpp"

namespace rflab::lenz::first_steps {
namespace {

using namespace on_images;

constexpr size_t steps = 50, judging_patches = 2000;

struct Outcome {
  Matrix curves;  // Q on the system's own inputs, which is what Fig. 22 plots; a run to a row
  std::vector<Matrix> banks;  // the last filters of each run

  [[nodiscard]] double last(size_t pair) const { return row(curves, pair).back(); }
  [[nodiscard]] double growth(size_t pair) const { return std::log(last(pair) / curves(pair, 0)); }
};

/// Short runs in which every system sees the same patches. Q is a share of the pixel optimum.
class ShortRuns {
 public:
  ShortRuns(Context& context, const Source& source, std::vector<size_t> points)
      : context_(context),
        points_(std::move(points)),
        judge_(copy_of(row_range(reference(context, source).patches, 0, judging_patches))),
        streams_(patches(context, source, context[first_steps::pairs] * steps, context.random)),
        optimum_(optimum(context, source)) {}

  /// With `same_start`, the first filters act on pixels as those of every other such system do.
  Outcome run(const Matrix& map, bool same_start) {
    const size_t count = context_[first_steps::pairs], units = context_[filters];
    const Matrix streams = mapped(streams_, map), judge = mapped(judge_, map);
    const Matrix from_pixels = copy_of(transposed(inverse_map(map)));
    Random common = context_.random.fork("starts");
    Outcome outcome{zeros(count, points_.size())};
    for (size_t pair = 0; pair < count; ++pair) {
      const Matrix start =
          same_start ? unit_rows(product(random_filters(units, map.shape(1), common), from_pixels))
                     : random_filters(units, map.shape(0), context_.random);
      const auto history = online_history(
          copy_of(row_range(streams, pair * steps, (pair + 1) * steps)), start, points_);
      std::ranges::copy(quality_shares(Rule::fourth, history, judge, optimum_),
                        row(outcome.curves, pair).begin());
      outcome.banks.push_back(history.back());
    }
    return outcome;
  }

  /// The Q of filters once `back` has taken them to the image.
  [[nodiscard]] double on_pixels(const Matrix& bank, const Matrix& back) const {
    Matrix kernels = product(bank, back);
    normalise_rows(kernels);
    return quality(Rule::fourth, kernels, judge_) / optimum_;
  }

 private:
  Context& context_;
  std::vector<size_t> points_;
  Matrix judge_, streams_;
  double optimum_;
};

void record_curves(Context& context, Record& record) {
  const std::vector points(std::from_range,
                           std::views::iota(0UZ, steps + 1) | std::views::stride(2));
  ShortRuns runs(context, named_source(context, main_image), points);
  record.array("early_steps", points);
  for (const System system : learning_systems) {
    record.array("early_" + keys[system], runs.run(input_map(context[size], system), true).curves);
  }
}

}  // namespace

void record_leads(Context& context, Record& record) {
  ShortRuns runs(context, source_of_seed(context), {0, steps});
  const Matrix unchanged = input_map(context[size], pixel);
  const Outcome plain = runs.run(unchanged, true);
  const auto lead = [&](const std::string& name, const std::string& meaning,
                        const std::function<double(size_t)>& difference) {
    record_paired(record, name, context[first_steps::pairs], difference, meaning + " minus pixels",
                  Hold::spread());
  };
  const auto lead_on_pixels = [&](System system, const Outcome& outcome, const Matrix& back) {
    lead(keys[system] + "_pixel_lead", "Q after 50 patches, judged on pixels, " + labels[system],
         [&](size_t i) {
           return runs.on_pixels(outcome.banks[i], back) -
                  runs.on_pixels(plain.banks[i], unchanged);
         });
  };
  lead_on_pixels(rerun, runs.run(unchanged, false), unchanged);
  for (const auto [system, is_control] :
       std::views::cartesian_product(std::array{transformed, unscaled}, std::array{false, true})) {
    Matrix map = input_map(context[size], system);
    if (is_control) map = on_shuffled_pixels(map, context.random.fork("pixels"));
    const std::string key = (is_control ? "shuffled_" : "") + keys[system];
    const std::string label = labels[system] + (is_control ? " on shuffled pixels" : "");
    const Outcome same = runs.run(map, true), own = runs.run(map, false);
    lead(key + "_same_lead", "Q after 50 patches from the same start, " + label,
         [&](size_t i) { return same.last(i) - plain.last(i); });
    lead(key + "_own_lead", "Q after 50 patches from own starts, " + label,
         [&](size_t i) { return own.last(i) - plain.last(i); });
    if (!is_control) lead_on_pixels(system, own, map);
    if (!is_control && system == unscaled) lead_on_pixels(inverted, own, inverse_map(map));
    if (system != transformed) continue;
    lead(key + "_growth", "Rise of log Q in 50 patches from own starts, " + label,
         [&](size_t i) { return own.growth(i) - plain.growth(i); });
  }
  if (context.keeps_arrays) record_curves(context, record);
}

}  // namespace rflab::lenz::first_steps
