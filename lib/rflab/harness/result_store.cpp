#include "rflab/harness/result_store.hpp"

#include "rflab/core/error.hpp"
#include "rflab/harness/json.hpp"
#include "rflab/io/hdf5.hpp"
#include "rflab/io/ownership.hpp"

namespace rflab {
namespace {

constexpr std::string_view results_owner = "results";
constexpr std::string_view report_name = "report.html", provenance_name = "provenance.json";

/// Empty unless the file is a JSON object of strings.
TextMap read_text_map(const Path& file) try {
  return Json::parse(read_file(file));
} catch (const std::exception&) {
  return {};
}

/// A damaged result is replaced, but not an HDF5 file of another program.
bool is_foreign_hdf5(const Path& file) try {
  return exists(file) && !Hdf5Reader(file).attributes().contains("format_version");
} catch (const InputError&) {
  return false;
}

}  // namespace

// A run of a release before 2.2.0 replaced provenance.json and removed report.html.
void ResultStore::adopt_unrecorded_files() const {
  const Path provenance = root_ / provenance_name, report = root_ / report_name;
  if (has_ownership_record(provenance)) return;
  const TextMap facts = read_text_map(provenance);
  if (!facts.contains("rflab") || !facts.contains("date") || !facts.contains("blas")) return;
  std::vector<Path> companions;
  // A report of that run quotes its time.
  if (is_regular_file(report) && read_file(report).contains(facts.at("date")))
    companions.push_back(report);
  OutputFiles(results_owner).adopt_with_anchor(provenance, companions);
}

void ResultStore::store(const RunSpec& spec, const Result& result,
                        const TextMap& provenance) const {
  const Path directory = root_ / spec.experiment;
  const OutputFiles files(results_owner);
  for (const Path& file : {directory / "data.h5", directory / "timings.h5"}) {
    require(
        !is_foreign_hdf5(file),
        "{}: rflab did not write it, so it will not be replaced; move it, or choose another --out",
        file.string());
  }
  create_directories(directory);
  adopt_unrecorded_files();
  write_result(directory, spec, result, [&] {
    discard_figures(directory);
    for (const Path& file : files.list_paths(root_)) {
      if (file.extension() == Path(report_name).extension()) files.remove(file);
    }
  });
  const Path preferred = root_ / provenance_name;
  const bool is_first = !files.find(preferred);
  const Path written = files.write(preferred, format_json(provenance, 2) + '\n');
  if (is_first) warn_of_fallback_path(preferred, written);
}

Path ResultStore::write_report(std::string_view html) const {
  adopt_unrecorded_files();
  Path written = OutputFiles(results_owner).write(root_ / report_name, html);
  warn_of_fallback_path(root_ / report_name, written);
  return written;
}

TextMap ResultStore::read_provenance() const {
  adopt_unrecorded_files();
  return OutputFiles(results_owner)
      .find(root_ / provenance_name)
      .transform(read_text_map)
      .value_or(TextMap());
}

std::string ResultStore::get_figure_source(const Experiment& experiment) const {
  return compute_checksum(get_program_checksum() +
                          file_checksum(get_directory(experiment) / "data.h5"));
}

bool ResultStore::are_figures_current(const Experiment& experiment) const {
  return are_figures_drawn(get_directory(experiment), get_figure_source(experiment));
}

void ResultStore::update_figures(const Experiment& experiment) const {
  if (!are_figures_current(experiment)) draw_figures(experiment, std::nullopt);
}

size_t ResultStore::draw_figures(const Experiment& experiment,
                                 const std::optional<RenderOptions>& options) const {
  const Path directory = get_directory(experiment);
  std::vector<Figure> figures;
  // If another run replaces the data meanwhile, our pictures may have replaced its own.
  for (std::string drawn, source; (source = get_figure_source(experiment)) != drawn;) {
    if (!drawn.empty()) discard_figures(directory);
    if (experiment.draw != nullptr)
      figures = experiment.draw(read_result(directory, Parts::everything).result);
    rflab::draw_figures(figures, directory, options, source);
    drawn = source;
  }
  return figures.size();
}

}  // namespace rflab
