// Figs. 25-30: rebuilding an image from each window's mean and its filter responses.
//
// Beside the paper's sum, in each of its readings, we show the overlap-add projection, which uses
// the same numbers as least squares would.
#include "rflab/filters/restoration.hpp"

#include "lenz1992/image_banks.hpp"
#include "lenz1992/response_sums.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::restoration {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_images;

constexpr Count portrait_samples = variant_of(samples, "portrait_samples", 20'000);
constexpr Count fur_samples = variant_of(samples, "fur_samples", 2500);
/// Fewer than elsewhere, since the run of Fig. 28 is four times as long.
constexpr Count restoration_pairs = variant_of(pairs, pairs.name, 6);
constexpr Hold decibels = Hold::spread();

struct Reading {
  Scaling scaling;
  std::string key, label;
};
const std::array<Reading, 4> readings{
    {{Scaling::unit, "unit", "unit filters"},
     {Scaling::averaged, "averaged", "responses divided by the pixels"},
     {Scaling::normed, "normed", "responses to normed patches"},
     {Scaling::centre_tap, "centre_tap", "centre taps"}}};

Image by_centre_taps(const Image& image, const Matrix& bank) {
  return ResponseSum(image, bank, Scaling::centre_tap).restored();
}

/// Figs. 25-26, on the whole photograph.
void record_sums(Context& context, Record& record) {
  const Source source = source_of_seed(context);
  const Image& image = photograph(context, source.image);
  const auto& systems = trained(context, {source, context[samples]});
  for (const auto& [scaling, key, label] : readings) {
    ResponseSum sum(image, systems[pixel].bank, scaling);
    const std::string meaning = "Decibels by which the sum beats the local mean, with " + label;
    record.metric(key + "_gain", sum.best_gain(), meaning, decibels);
    sum.misplace_responses();
    record.metric(key + "_misplaced_gain", sum.best_gain(), meaning + ", from the wrong place",
                  decibels);
  }
  const auto gain = [&](const Matrix& bank) {
    return ResponseSum(image, bank, Scaling::centre_tap).best_gain();
  };
  const double on_pixels = gain(systems[pixel].bank), untrained = gain(random_bank(context));
  record.metric("random_gain", untrained,
                "Decibels by which random filters' sum beats the local mean, with centre taps",
                decibels);
  const std::string gap = "Decibels between the sums with centre taps, pixels and ";
  record.metric("random_gap", std::abs(untrained - on_pixels), gap + "random filters", decibels);
  for (const System system : transformed_systems) {
    record.metric(keys[system] + "_gap", std::abs(gain(systems[system].bank) - on_pixels),
                  gap + labels[system], decibels);
  }
}

/// Figs. 28 and 30, on the subimage.
void record_comparisons(const Context& context, Record& record) {
  const Source source = source_of_seed(context);
  const Image part = subimage(context, source.image);
  const auto compare = [&](const std::string& name, size_t count,
                           const std::function<double(const Matrix&)>& measure,
                           const std::string& meaning, Hold hold) {
    record_gains(context, record, name, {source, count}, context[restoration_pairs], measure,
                 std::format("{} after {} patches", meaning, count), hold);
  };
  for (const auto& [run, count] :
       {std::pair("long", context[portrait_samples]), {"short", context[fur_samples]}}) {
    for (const Reading& reading : {readings[1], readings[3]}) {  // those that restore visibly
      compare(
          std::format("{}_{}_sharpness", run, reading.key), count,
          [&](const Matrix& bank) { return ResponseSum(part, bank, reading.scaling).sharpness(); },
          "Local contrast over the original's, with " + reading.label + ",", Hold::spread());
    }
  }
  compare(
      "sum_psnr", context[portrait_samples],
      [&](const Matrix& bank) { return psnr(part, by_centre_taps(part, bank)); },
      "PSNR in dB of the sum with centre taps", decibels);
  compare(
      "projection_psnr", context[portrait_samples],
      [&](const Matrix& bank) { return psnr(part, restore_image(part, as_kernels(bank))); },
      "PSNR in dB of the projection", decibels);
}

/// The photographs that the figures name, each after its own number of patches.
void record_named(const Context& context, const std::string& name, size_t count, Record& record) {
  const auto& systems = trained(context, {named_source(context, name), count});
  const Image& image = photograph(context, name);
  const auto projected = [&](System system) {
    return psnr(image, restore_image(image, as_kernels(systems[system].bank)));
  };
  record.metric(name + "_projection_gain",
                std::min(projected(pixel), projected(transformed)) -
                    psnr(image, window_mean(image, context[size])),
                "Decibels by which the worse system's projection beats the local mean, on " + name,
                decibels);
  if (!context.keeps_arrays) return;
  const Image part = subimage(context, name);
  record.array(name + "_original", part);
  record.array(name + "_mean", window_mean(part, context[size]));
  for (const System system : paper_systems) {
    const Matrix& bank = systems[system].bank;
    record.array(name + "_sum_" + keys[system], by_centre_taps(part, bank));
    if (name == main_image) {
      record.array(name + "_unit_" + keys[system], literal_restoration(part, as_kernels(bank)));
      record.array(name + "_projection_" + keys[system], restore_image(part, as_kernels(bank)));
    } else {
      record.array(name + "_response_" + keys[system], summed_response(part, bank));
    }
  }
}

Record compute(Context& context) {
  Record record;
  record_sums(context, record);
  record_comparisons(context, record);
  record_named(context, main_image, context[samples], record);
  record_named(context, "portrait", context[portrait_samples], record);
  record_named(context, "fur", context[fur_samples], record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.restoration",
     .reproduces = "Figs. 25-30",
     .summary = "Images rebuilt from the local mean and four filter responses",
     .inputs = photograph_names,
     .parameters = {samples, portrait_samples, fur_samples, size, filters, restoration_pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::restoration
