// The directory that a run writes. Every file appears by rename, so a run that is killed at any
// moment leaves whole files, and runs that overlap need no lock.
#pragma once

#include "rflab/harness/result_file.hpp"
#include "rflab/plot/figure_files.hpp"

namespace rflab {

class ResultStore {
 public:
  explicit ResultStore(Path root) : root_(std::move(root)) {}

  [[nodiscard]] Path get_directory(const Experiment& experiment) const {
    return root_ / experiment.id;
  }

  /// Replaces a result, and removes the pictures and the report that show the old one.
  void store(const RunSpec& spec, const Result& result, const TextMap& provenance) const;

  /// Writes report.html, or report.fresh.html if that is the user's, and returns the path.
  Path write_report(std::string_view html) const;
  /// The provenance of the latest computation; empty if there is none.
  [[nodiscard]] TextMap read_provenance() const;

  /// Whether the pictures are whole, and were drawn from this data.h5 by this program.
  [[nodiscard]] bool are_figures_current(const Experiment& experiment) const;
  /// Unless they are current, draws them as PNG and in each format and size that they had before.
  void update_figures(const Experiment& experiment) const;
  /// Draws them with these options, and returns how many there are.
  size_t draw_figures(const Experiment& experiment,
                      const std::optional<RenderOptions>& options) const;

 private:
  void adopt_unrecorded_files() const;
  [[nodiscard]] std::string get_figure_source(const Experiment& experiment) const;

  Path root_;
};

}  // namespace rflab
