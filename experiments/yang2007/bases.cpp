// Figs. 3-5: the basis functions for translation, scale and rotation. The paper says two things of
// them. Each is Gabor-like, and a component's M functions are transformed copies of one another.
//
// Each measure is also taken with a random rotation in place of ICA. Expect Gabor fits to tell the
// two apart, and the copies to be as good in both: any mixture of sequences is itself a sequence.
#include "yang2007/bases.hpp"

#include <numeric>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/fields/field_shape.hpp"
#include "rflab/fields/gabor.hpp"
#include "rflab/perception/paper_decoder.hpp"

namespace rflab::yang::bases {

std::vector<Figure> draw(const Result& result);

namespace {

/// What "the basis functions" may mean, and the controls. Metrics are named <kind>_<measure>.
struct Kind {
  std::string name, label;
  Sources sources;
  bool prewhiten = false;
  bool is_filters = false;  // the rows of W, and not the columns of A
  bool is_fitted = false;   // by Gabor functions, which is the costly measure
};
const std::vector<Kind> kinds{
    {.name = "ica", .label = "ICA", .sources = Sources::ica, .is_fitted = true},
    {"prewhitened", "ICA, pre-whitened", Sources::ica, true, false, true},
    {.name = "filters", .label = "ICA's filters", .sources = Sources::ica, .is_filters = true},
    {.name = "pca", .label = "PCA alone", .sources = Sources::pca, .is_fitted = true},
    {.name = "random",
     .label = "random rotation",
     .sources = Sources::random_rotation,
     .is_fitted = true},
    {.name = "random_prewhitened",
     .label = "random rotation, pre-whitened",
     .sources = Sources::random_rotation,
     .prewhiten = true},
    {.name = "random_filters",
     .label = "a random rotation's filters",
     .sources = Sources::random_rotation,
     .is_filters = true}};

/// A measure of each component's function in the window that shows most of it.
template <class Measure>
auto of_each_function(const Model& model, const Measure& measure) {
  return parallel_map(model.basis.shape(1), [&](size_t k) {
    return measure(basis_function(model, clearest_window(model, k), k));
  });
}

template <class Member>
std::vector<double> each(const std::vector<FieldShape>& shapes, Member member) {
  return std::ranges::to<std::vector<double>>(shapes | std::views::transform(member));
}

void measure(const Context& context, const Kind& kind, Record& record) {
  double area = 0, orientation = 1, bandpass = 1, gabor = 1, copies = 1;  // in the worst family
  for (const Transform transform : all_transforms) {
    Model model = models(context, setup_of(context, transform, kind.prewhiten)).of(kind.sources);
    if (kind.is_filters) model.basis = response_filters(model, {ResponseRule::unmixing_block});
    const auto shapes = of_each_function(model, field_shape);
    area = std::max(area, median(each(shapes, &FieldShape::area)));
    orientation = std::min(orientation, median(each(shapes, &FieldShape::orientation_strength)));
    bandpass = std::min(bandpass, mean(each(shapes, &FieldShape::is_bandpass)));
    copies = std::min(copies, median_copy_correlation(model));
    if (!kind.is_fitted) continue;

    const auto fits =
        of_each_function(model, [](const Matrix& field) { return fit_gabor(field).r_squared; });
    gabor = std::min(gabor, median(fits));
    const std::string name = transform_name(transform) + "_" + kind.name;
    record.metric(
        name + "_gabor_r2", median(fits),
        std::format("Median R² of a Gabor fit ({}, {})", transform_name(transform), kind.label),
        Hold::spread());
    record.array(name + "_fits", fits);
    if (context.keeps_arrays && kind.sources == Sources::ica)
      record.array(name, sample_of_basis(model, 6));
  }
  const auto metric = [&](const char* name, double value, const char* meaning) {
    record.metric(kind.name + "_" + name, value,
                  std::format("{} ({}; worst family)", meaning, kind.label), Hold::spread());
  };
  metric("area", area, "Median share of the patch that a function covers");
  metric("orientation_strength", orientation, "Median strength of orientation, from 0 to 1");
  metric("bandpass_share", bandpass, "Share of the functions that are bandpass");
  metric("copy_correlation", copies, "Median correlation with the transformed neighbour");
  if (kind.is_fitted) metric("gabor_r2", gabor, "Median R² of a Gabor fit");
}

void record_solvers(const Context& context, Record& record) {
  const Setup setup = setup_of(context, Transform::rotation);
  const Summary& ours = models(context, setup).summary;
  const auto& [papers, early_cost] = natural_gradient(context, setup);
  // The spread comes from the local optima alone, so another processor draws a new sample of it.
  record.metric("natural_gradient_excess_cost",
                (papers.summary.value - ours.value) / setup.components,
                "Cost per source at which Eq. 2 ends, less that of L-BFGS", Hold::spread(3e-4));
  record.metric("early_excess_cost", (early_cost - ours.value) / setup.components,
                "The same after ten steps of Eq. 2", Hold::spread());
  record.metric("natural_gradient_iterations", papers.summary.iterations,
                "Iterations of Eq. 2 on all the rotation sequences", Hold::never());
  record.metric("lbfgs_iterations", ours.iterations, "Those of annealing and L-BFGS",
                Hold::never());
}

/// What the principal components of each family keep, in the worst of them.
void record_components(const std::string& prefix, const std::string& label,
                       const std::vector<Model>& principal, Record& record) {
  double retained = 1, trend = 1;
  for (const Model& model : principal) {
    std::vector<double> places(model.basis.shape(1));
    std::iota(places.begin(), places.end(), 0);
    retained = std::min(retained, variance_retained(model));
    trend = std::min(trend, correlation(places, each(of_each_function(model, field_shape),
                                                     &FieldShape::mean_frequency)));
  }
  record.metric(
      prefix + "variance_retained", retained,
      std::format("Share of the sequences' variance that the basis holds ({}; worst family)",
                  label),
      Hold::spread());
  record.metric(
      prefix + "pca_frequency_trend", trend,
      std::format(
          "Correlation of a principal component's place with its frequency ({}; worst family)",
          label),
      Hold::spread());
}

/// The claims on the data, and their controls on white noise.
void record_data(Context& context, Record& record) {
  const size_t n = context[size], count = context[components];
  const Image noise = converted<float>(context.random.normal_matrix(256, 256));
  const TrainingOptions options{
      .samples = 30 * count, .components = count, .sources = Sources::pca};
  std::vector<Model> of_scenes, of_whitened, of_noise;
  double laplace = 1;
  for (const Transform transform : all_transforms) {
    const Models& learned = models(context, setup_of(context, transform));
    laplace = std::min(laplace, learned.laplace_share);
    of_scenes.push_back(learned.pca);
    of_whitened.push_back(models(context, setup_of(context, transform, true)).pca);
    of_noise.push_back(
        train_model(scenes_of({&noise, 1}), learned.pca.family, options, context.random).model);
  }
  record_components("", "scenes", of_scenes, record);
  record_components("prewhitened_", "pre-whitened scenes", of_whitened, record);
  record_components("noise_", "white noise", of_noise, record);
  record.metric(
      "super_gaussian_share", laplace,
      "Share of the sources that suit a Laplace density better than a Gaussian (worst family)",
      Hold::spread());

  double sparse = 0, bandpass = 0;
  for (size_t line = 0; line < noise.shape(0); ++line) {
    sparse += suits_laplace(row(noise, line));
    bandpass += field_shape(context.random.normal_matrix(n, n)).is_bandpass;
  }
  record.metric("noise_super_gaussian_share", sparse / noise.shape(0),
                "The same for lines of white noise", Hold::spread());
  record.metric("noise_bandpass_share", bandpass / noise.shape(0),
                "Share of patches of white noise that are bandpass", Hold::spread());
}

Record compute(Context& context) {
  Record record;
  record_solvers(context, record);
  for (const Kind& kind : kinds) measure(context, kind, record);
  record_data(context, record);
  record_arrangements(context, record);
  return record;
}

const Registered<Experiment> registered{
    {.id = "yang.bases",
     .reproduces = "Figs. 3-5",
     .summary = "Basis functions for translation, scale and rotation, and how Gabor-like they are",
     .inputs = {"train/"},
     .parameters = {samples, size, components},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::yang::bases
