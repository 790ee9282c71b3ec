#include "yang2007/decoders.hpp"

#include <ranges>

#include "rflab/core/parallel.hpp"

namespace rflab::yang {
namespace {

constexpr std::array blurs{0.0, 0.4, 0.5, 0.6, 0.75, 1.0};  // in pixels

/// The candidate with the greatest merit; of equals, the last.
template <class Merit>
double best_of(std::span<const double> candidates, const Merit& merit) {
  const auto merits =
      parallel_map(candidates.size(), [&](size_t i) -> double { return merit(candidates[i]); });
  return candidates[merits.rend() - std::max_element(merits.rbegin(), merits.rend()) - 1];
}

/// A control keeps the settings of the test that it is a control for.
Test unshuffled(Test test) {
  test.condition.shuffled = false;
  return test;
}

double accuracy(const Test& test, const TestPairs& tested, std::vector<Motion> answers) {
  return mean(score_of(test.setup.family(), tested, std::move(answers)).right);
}

Perception perceive_all(const Model& model, const PaperDecoder& decoder, const TestPairs& tested,
                        bool in_detail) {
  const size_t count = model.basis.shape(0), neurons = model.basis.shape(1);
  std::vector<size_t> motion_of(count *
                                count);  // of each (i, j), as a place among the displacements
  for (const auto& [place, shown] : std::views::enumerate(displacements_of(model.family))) {
    for (const size_t pair : shown.window_pairs) motion_of[pair] = place;
  }
  const std::vector<double> blank(tested.count());
  Perception result{{},   std::vector<std::array<size_t, 2>>(tested.count()), blank, blank, blank,
                    blank};
  std::vector answers(result.scores.size(), std::vector<Motion>(tested.count()));
  parallel_blocks(tested.count(), 48, [&](size_t begin, size_t end) {
    const PatchPairs block = normalised(tested, begin, end);
    const StackF first = decoder.responses(block.first), second = decoder.responses(block.second);
    const StackF matrices = response_correlations(first, second);
    const auto pool = [&](const StackF& responses) {
      return in_detail ? converted<double>(pooled_responses(responses)) : Matrix();
    };
    const std::array pooled{pool(first), pool(second)};
    for (size_t p = begin, b = 0; p < end; ++p, ++b) {
      const auto matrix = row(matrices, b);
      for (size_t r = 0; r < answers.size(); ++r)
        answers[r][p] = decoder.read(matrix, static_cast<ReadOut>(r));
      if (!in_detail) continue;
      const auto [i, j] = tested.windows[p];
      size_t peak = 0;
      for (size_t k = 0; k < count; ++k) {
        const size_t best =
            std::ranges::max_element(matrix.subspan(k * count, count)) - matrix.begin();
        result.rows_right[p] += motion_of[best] == motion_of[i * count + j] ? 1.0 / count : 0;
        if (matrix[best] > matrix[peak]) peak = best;
      }
      result.peaks[p] = {peak / count, peak % count};
      result.similarity[p] = matrix[i * count + j];
      result.pooled_similarity[p] = correlation(row(pooled[0], b), row(pooled[1], b));
      result.is_sparse[p] = suits_laplace({&first(b, i, 0), neurons});
    }
  });
  for (size_t r = 0; r < answers.size(); ++r) {
    result.scores[r] = score_of(model.family, tested, std::move(answers[r]));
  }
  return result;
}

}  // namespace

double tuned_ridge(const Workspace& workspace, const Test& test) {
  return workspace.shared("ridge", unshuffled(test), [](const Workspace& own, const Test& chosen) {
    // The ridge code turns with the basis, so any rotation will do. Where ICA ends depends on the
    // processor's rounding, and ridges that differ by a pair or two would change places with it.
    const Model& model = tuning_model(own, chosen.setup, Sources::random_rotation);
    const TestPairs tested = tuning_pairs(own, chosen);
    return best_of(std::array{0.01, 0.03, 0.1, 0.3, 1.0, 3.0}, [&](double ridge) {
      return accuracy(chosen, tested, PaperDecoder(model, {.ridge = ridge}).decode(tested));
    });
  });
}

const CorrelationOptions& tuned_correlation(const Workspace& workspace, const Test& test) {
  return workspace.shared("blur", unshuffled(test), [](const Workspace& own, const Test& chosen) {
    const TestPairs tested = tuning_pairs(own, chosen);
    const auto merit = [&](const CorrelationOptions& options) {
      return accuracy(chosen, tested,
                      decode_by_correlation(tested, chosen.setup.family(), options));
    };
    const double blur = best_of(blurs, [&](double value) { return merit({value}); });
    return CorrelationOptions{blur, best_of(std::array{0.2, 0.1, 0.04, 0.0},
                                            [&](double prior) { return merit({blur, prior}); })};
  });
}

const Perception& perception(const Workspace& workspace, const Test& test, ResponseRule rule,
                             Sources sources) {
  struct Options {
    Test test;
    ResponseRule rule;
    Sources sources;
  };
  const auto make = [](const Workspace& own, const Options& chosen) {
    const Model& model = models(own, chosen.test.setup).of(chosen.sources);
    const PaperDecoder decoder(model, {chosen.rule, tuned_ridge(own, chosen.test)});
    return perceive_all(model, decoder, test_pairs(own, chosen.test),
                        !chosen.test.condition.decibels);
  };
  return workspace.artefact("perception", Options{test, rule, sources}, make);
}

const Score& correlation_score(const Workspace& workspace, const Test& test, bool is_tuned) {
  const auto make = [](const Workspace& own, const std::pair<Test, bool>& chosen) {
    const TestPairs tested = test_pairs(own, chosen.first);
    const Family family = chosen.first.setup.family();
    const auto options =
        chosen.second ? tuned_correlation(own, chosen.first) : CorrelationOptions{};
    return score_of(family, tested, decode_by_correlation(tested, family, options));
  };
  return workspace.artefact("pixel correlation", std::pair(test, is_tuned), make);
}

Score polar_correlation_score(const Workspace& workspace, const Test& test, bool is_tuned) {
  const auto tune = [](const Workspace& own, const Test& chosen) {
    const TestPairs tested = tuning_pairs(own, chosen);
    return best_of(blurs, [&](double blur) {
      const Score score =
          score_of(chosen.setup.family(), tested, decode_by_polar_correlation(tested, blur));
      return chosen.condition.between_steps ? -median(score.errors) : mean(score.right);
    });
  };
  const TestPairs tested = test_pairs(workspace, test);
  return score_of(test.setup.family(), tested,
                  decode_by_polar_correlation(
                      tested, is_tuned ? workspace.shared("polar blur", test, tune) : 0));
}

}  // namespace rflab::yang
