// Eqs. 25-28: M = F F' and N = F C F' for the pixel (o) and the transformed (t) system.
//
// The paper's image is unknown and its run was random, so only the structure can match: M near the
// unit matrix and N nearly diagonal. Its N have traces near 2.4. For normed patches the trace of C
// is 1, and nearly orthonormal filters cannot collect more, so we also read "correlation matrix" as
// the Pearson coefficients of raw patches.
#include "lenz1992/products.hpp"

#include "lenz1992/image_banks.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/filters/bank.hpp"

namespace rflab::lenz::products {
namespace {

using namespace on_images;

/// Scaled to a unit diagonal. A variable that never varies correlates with nothing.
Matrix coefficients(const Matrix& covariance) {
  Matrix result = covariance;
  for (size_t i = 0; i < result.shape(0); ++i) {
    for (size_t j = 0; j < result.shape(1); ++j) {
      const double scale = std::sqrt(covariance(i, i) * covariance(j, j));
      if (scale > 0) result(i, j) /= scale;
    }
  }
  return result;
}

Matrix pearson_matrix(const Matrix& raw) {
  Matrix pixels = copy_of(transposed(raw));
  for (size_t l = 0; l < pixels.shape(0); ++l) centre(row(pixels, l));
  return coefficients(gram(transposed(pixels)));
}

double largest_off_diagonal(const Matrix& matrix) {
  double largest = 0;
  for (size_t i = 0; i < matrix.shape(0); ++i) {
    for (size_t j = 0; j < i; ++j) largest = std::max(largest, std::abs(matrix(i, j)));
  }
  return largest;
}

double two_strongest(const Matrix& matrix) {
  Vector diagonal = xt::diagonal(matrix);
  std::ranges::sort(diagonal, std::greater());
  return diagonal[0] + diagonal[1];
}

Matrix m_of(const Matrix& bank) { return gram(transposed(bank)); }
Matrix n_of(const Matrix& bank, const Matrix& correlation) {
  return product(product(bank, correlation), transposed(bank));
}

void record_matrices(const Context& context, Record& record) {
  const Source source = named_source(context, main_image);
  const auto& [normed, raw] = reference(context, source);
  for (const System system : paper_systems) {
    const Matrix& bank = trained(context, {source, context[samples]})[system].bank;
    record.array("m_" + subscript(system), m_of(bank));
    record.array("n_" + subscript(system), n_of(bank, second_moments(normed)));
    record.array("pearson_n_" + subscript(system), n_of(bank, pearson_matrix(raw)));
  }
}

Record compute(Context& context) {
  Record record;
  if (context.keeps_arrays) record_matrices(context, record);
  const Training training{source_of_seed(context), context[samples]};
  const auto& systems = trained(context, training);
  const Reference& further = reference(context, training.source);
  const Matrix normed = second_moments(further.patches), pearson = pearson_matrix(further.raw);
  const Matrix untrained = random_bank(context);
  const Hold hold = Hold::spread();

  const double pixel_trace = trace(n_of(systems[pixel].bank, pearson));
  const auto measure = [&](const std::string& key, const std::string& label, const Matrix& bank) {
    record.metric("overlap_" + key, largest_off_diagonal(m_of(bank)),
                  "Largest magnitude off the diagonal of M, " + label, hold);
    if (key == "o") return;
    record.metric(
        "trace_gap_" + key, std::abs(trace(n_of(bank, pearson)) / pixel_trace - 1),
        "Relative difference between the traces of N with Pearson's C, pixels and " + label, hold);
  };
  measure("o", labels[pixel], systems[pixel].bank);
  measure("t", labels[transformed], systems[transformed].bank);
  measure("unscaled", labels[unscaled], systems[unscaled].bank);
  measure("inverted", labels[inverted], systems[inverted].bank);
  measure("random", "random filters", untrained);

  // White noise has the unit matrix for its Pearson coefficients, and its normed patches spread
  // their unit energy evenly over all directions but the constant.
  const Matrix noise = identity(normed.shape(0)),
               normed_noise = (noise - 1.0 / noise.shape(0)) / (noise.shape(0) - 1.0);
  const auto read_c_as = [&](const std::string& prefix, const std::string& reading, const Matrix& c,
                             const Matrix& c_of_noise) {
    const auto correlation = [&](const Matrix& bank) {
      return largest_off_diagonal(coefficients(n_of(bank, c)));
    };
    const std::string with = ", with C as " + reading;
    record.metric(prefix + "trace_o", trace(n_of(systems[pixel].bank, c)), "Trace of N_o" + with,
                  hold);
    record.metric(prefix + "trace_noise", trace(n_of(untrained, c_of_noise)),
                  "Trace of N for random filters on white noise" + with);
    record.metric(
        prefix + "output_correlation",
        std::max(correlation(systems[pixel].bank), correlation(systems[transformed].bank)),
        "Largest correlation between two outputs in N_o or N_t" + with, hold);
    record.metric(prefix + "random_correlation", correlation(untrained),
                  "Largest correlation between two outputs of random filters" + with);
  };
  read_c_as("", "the moments of normed patches", normed, normed_noise);
  read_c_as("pearson_", "Pearson's coefficients of raw patches", pearson, noise);

  record_gains(
      context, record, "overlap_gain", training, context[pairs],
      [](const Matrix& bank) { return largest_off_diagonal(m_of(bank)); },
      "Largest magnitude off the diagonal of M", hold);
  record_gains(
      context, record, "strongest_gain", training, context[pairs],
      [&](const Matrix& bank) { return two_strongest(n_of(bank, pearson)); },
      "Sum of the two largest diagonal entries of N with Pearson's C", hold);
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.products",
     .reproduces = "Eqs. 25-28",
     .summary = "How orthogonal the learned filters are, and how uncorrelated their outputs",
     .inputs = photograph_names,
     .parameters = {samples, size, filters, pairs},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::products
