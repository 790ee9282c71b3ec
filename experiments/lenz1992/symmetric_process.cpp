// Fig. 1. A random pattern and its seven turns and flips form a process with the square's symmetry,
// so its correlation matrix must fall into blocks, up to rounding. The same M must do as much for
// every other model of section 2, and the same formulas for products of pixels.
#include "lenz1992/block_correlations.hpp"
#include "rflab/core/linalg.hpp"
#include "rflab/symmetry/blocks.hpp"
#include "rflab/symmetry/operators.hpp"

namespace rflab::lenz::symmetric_process {

std::vector<Figure> draw(const Result& result);

namespace {

/// The process's signals are here all the products of two pixels. There are many, so the square is
/// a small one.
double outside_for_products(Random& random) {
  const Grid grid = square_grid(4);
  const Matrix pattern = random.normal_matrix(1, grid.size());
  const Matrix signals = turns_and_flips(grid, elements(pattern));
  const SymmetryBasis basis = symmetry_basis(pair_grid(grid), Scalars::complex);
  Matrix products = zeros(signals.shape(0), basis.size());
  for (size_t g = 0; g < signals.shape(0); ++g) {
    size_t pair = 0;
    for (size_t t = 0; t < grid.size(); ++t) {
      for (size_t s = 0; s <= t; ++s) products(g, pair++) = signals(g, s) * signals(g, t);
    }
  }
  return share_after_transform(basis, second_moments(products));
}

Record compute(Context& context) {
  const Grid grid = square_grid(context[grid_size]);
  const SymmetryBasis basis = symmetry_basis(grid, Scalars::complex);
  const Matrix pattern = context.random.normal_matrix(1, grid.size());
  const Matrix correlation = second_moments(turns_and_flips(grid, elements(pattern)));

  double outside = 0;
  double twins = 0;
  for (const Matrix& matrix : {correlation, membrane_operator(grid), diffusion_operator(grid, 0.5),
                               random_symmetric_operator(grid, context.random)}) {
    const ComplexMatrix transformed = in_basis(basis, matrix);
    outside = std::max(outside, share_outside_blocks(basis, magnitudes(transformed)));
    twins = std::max(twins, twin_difference(basis, transformed));
  }

  Record record;
  record_blocks(record, "", basis, correlation);
  record.metric("outside_before", share_outside_blocks(basis, correlation),
                "Share of the squared norm outside the blocks, in pixels");
  record.metric("outside_after", share_after_transform(basis, correlation),
                "Share of the squared norm outside the blocks, after the transform",
                Hold::rounding(1e-24));
  record.metric("departure", reduce_to_blocks(symmetry_basis(grid), correlation).departure,
                "Relative distance of the correlation matrix from its average over the group",
                Hold::rounding(1e-12));
  record.metric("outside_any", outside,
                "Largest share outside the blocks: process, membrane, diffusion, random operator",
                Hold::rounding(1e-24));
  record.metric("twin_difference", twins,
                "Largest relative difference between blocks 5 and 6 of those four matrices",
                Hold::rounding(1e-12));
  record.metric("outside_quadratic", outside_for_products(context.random),
                "Share outside the blocks when the signals are products of two pixels",
                Hold::rounding(1e-24));
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.symmetric-process",
     .reproduces = "Fig. 1",
     .summary = "The correlation matrix of a symmetric process falls into blocks",
     .parameters = {grid_size},
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::symmetric_process
