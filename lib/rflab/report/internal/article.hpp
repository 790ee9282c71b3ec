// The article: Markdown whose numbers, verdicts and figures are named by placeholders.
// paper/README.md lists them.
#pragma once

#include "rflab/claims/verdict_table.hpp"
#include "rflab/report/internal/gallery.hpp"
#include "rflab/report/internal/placeholders.hpp"

namespace rflab::report {

/// Some Markdown, and the id of the figure that follows it, if one does.
struct Passage {
  std::string markdown, figure;
};

class Article {
 public:
  explicit Article(const RunEvaluation& found)
      : evaluation(found), tables(make_verdict_tables(found)), gallery(gallery_of(found)) {}

  /// One file with this run's results in it. Refuses an unknown placeholder, with its line.
  [[nodiscard]] std::vector<Passage> passages_of(const Path& file) const;

  const RunEvaluation& evaluation;
  const std::vector<VerdictTable> tables;
  const Gallery gallery;

 private:
  /// A claim, and one of its readings if that was named too.
  struct Subject {
    const VerdictRow& claim;
    const ReadingRow* named;
    [[nodiscard]] const ReadingRow& reading() const {
      return named != nullptr ? *named : claim.best;
    }
    [[nodiscard]] Verdict verdict() const {
      return named != nullptr ? named->verdict : claim.verdict;
    }
    /// The verdict with its counts, as a link to the table.
    [[nodiscard]] std::string link() const;
  };

  [[nodiscard]] Subject subject_of(const std::string& name) const;
  [[nodiscard]] const ResultStatus& find_status(const std::string& experiment) const;
  [[nodiscard]] std::string value_of(const Placeholder& placeholder) const;
  [[nodiscard]] std::string about_claim(const std::string& kind, const Subject& subject,
                                        const std::string& format) const;
  [[nodiscard]] std::string about_result(const std::string& kind, const std::string& path,
                                         const std::string& format) const;
  [[nodiscard]] std::string figures_of(const std::string& path, bool all) const;
};

/// The files of the article, in order.
std::vector<Path> article_files(const Path& paper_folder);

}  // namespace rflab::report
