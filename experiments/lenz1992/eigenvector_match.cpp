// Figs. 23 and 24: scalar products between the learned filters and the eigenvectors of the
// correlation matrix of 10,000 further patches.
//
// The volume keeps K filters in the span of the K leading eigenvectors, and the fourth-order cost
// turns them within it. Expect strong products with those eigenvectors and weak ones with the rest.
#include "lenz1992/image_banks.hpp"
#include "rflab/filters/bank.hpp"
#include "rflab/filters/batch.hpp"

namespace rflab::lenz::eigenvector_match {

std::vector<Figure> draw(const Result& result);

namespace {

using namespace on_images;

/// The magnitude of each filter's product with each eigenvector, strongest first.
Matrix products_with_eigenvectors(const Context& context, const Source& source,
                                  const Matrix& bank) {
  const Matrix covariance = second_moments(reference(context, source).patches);
  return xt::abs(product(bank, transposed(signal_space(covariance, bank.shape(0)).vectors)));
}

/// Means over a bank's filters.
struct Match {
  double single = 0;    // the largest product with an eigenvector
  double together = 0;  // the length of the part in the span of the K leading ones
};

Match match_of(const Matrix& products) {
  const size_t count = products.shape(0);
  Match match;
  for (size_t k = 0; k < count; ++k) {
    match.single += std::ranges::max(row(products, k)) / static_cast<double>(count);
    match.together += norm(row(products, k).first(count)) / static_cast<double>(count);
  }
  return match;
}

Record compute(Context& context) {
  const auto products = [&](const Source& source, System system) {
    return products_with_eigenvectors(context, source,
                                      trained(context, {source, context[samples]})[system].bank);
  };
  Record record;
  const auto record_match = [&](const std::string& key, const std::string& whose, Match match) {
    record.metric(key + "_match", match.single,
                  "A filter's largest product with an eigenvector, " + whose, Hold::spread());
    record.metric(key + "_in_span", match.together,
                  "Length of a filter's part in the span of the leading eigenvectors, " + whose,
                  Hold::spread());
  };
  const Source source = source_of_seed(context);
  const Match one = match_of(products(source, pixel)),
              other = match_of(products(source, transformed));
  record_match("least", "in the worse of the two systems",
               {std::min(one.single, other.single), std::min(one.together, other.together)});
  record_match("random", "for random filters",
               match_of(products_with_eigenvectors(context, source, random_bank(context))));
  if (context.keeps_arrays) {
    for (const System system : {pixel, transformed})
      record.array(keys[system], products(named_source(context, main_image), system));
  }
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.eigenvector-match",
     .reproduces = "Figs. 23-24",
     .summary = "How close the learned filters are to the eigenvectors of the patches",
     .inputs = photograph_names,
     .parameters = {samples, size, filters},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::eigenvector_match
