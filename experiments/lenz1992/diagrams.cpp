// Figs. 4 and 33, the paper's two diagrams. The second is drawn from the library's own
// permutations, on which the relations of Theorem 2 are checked.
#include "lenz1992/diagrams.hpp"

#include <set>

#include "rflab/harness/experiment.hpp"
#include "rflab/symmetry/measures.hpp"

namespace rflab::lenz::diagrams {
namespace {

/// First `right`, then `left`.
Permutation operator*(const Permutation& left, Permutation right) {
  for (size_t& sensor : right) sensor = left[sensor];
  return right;
}

std::set<Permutation> generated_by(const Permutation& first, const Permutation& second) {
  std::set<Permutation> found{first, second};
  for (size_t known = 0; known < found.size();) {
    known = found.size();
    for (const Permutation& element : std::set(found))
      found.insert({element * first, element * second});
  }
  return found;
}

/// The five statements of Theorem 2, with tau the flip about the rising diagonal.
size_t broken_relations(const Grid& grid) {
  const Permutation& rho = grid.turn;
  const Permutation& sigma = grid.flip;
  Permutation tau(grid.size());
  for (size_t s = 0; s < tau.size(); ++s)
    tau[s] = (side - 1 - s % side) * side + side - 1 - s / side;
  const std::array turns{rho * rho * rho * rho, rho, rho * rho, rho * rho * rho};
  std::set<Permutation> words;
  bool turns_reverse = true;
  for (size_t k = 0; k < 4; ++k) {
    words.insert({turns[k], sigma * turns[k]});
    turns_reverse = turns_reverse && sigma * turns[k] == turns[(4 - k) % 4] * sigma;
  }
  const std::array holds{generated_by(sigma, tau) == words,
                         tau * sigma == rho && sigma * tau == turns[3],
                         generated_by(sigma, rho) == words, turns_reverse, words.size() == 8};
  return std::ranges::count(holds, false);
}

Record compute(Context& /*context*/) {
  const Grid grid = square_grid(side);
  Matrix letter = zeros(side, side);  // an F, which no turn or flip leaves as it is
  for (size_t y = 1; y < 6; ++y) letter(y, 2) = 1;
  letter(1, 3) = letter(1, 4) = letter(3, 3) = 1;
  Record record;
  record.metric("broken_relations", static_cast<double>(broken_relations(grid)),
                "Statements of Theorem 2 that fail on the pixels' permutations, of five");
  record.array("letters", reshaped(turns_and_flips(grid, elements(letter)), 8, side, side));
  return record;
}

const Registered<Experiment> registered{
    {.id = "lenz.diagrams",
     .reproduces = "Figs. 4, 33",
     .summary = "The learning system, and the symmetries of the square",
     .seeds = 1,
     .compute = compute,
     .draw = draw}};

}  // namespace
}  // namespace rflab::lenz::diagrams
