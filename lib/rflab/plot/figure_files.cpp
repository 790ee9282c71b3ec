#include "rflab/plot/figure_files.hpp"

#include <mutex>
#include <nlohmann/json.hpp>
#include <print>
#include <ranges>
#include <set>

#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/plot/internal/script_files.hpp"

namespace rflab {
namespace {

using gnuplot::figure_list_name;
using gnuplot::get_figure_files;
using gnuplot::make_panel_name;
using gnuplot::picture_formats;
using nlohmann::json;

constexpr std::string_view state_name = ".pictures.json";
/// The smallest text that journals commonly accept in a figure.
constexpr double legible_points = 6;

/// What has been drawn in a directory.
struct DrawnState {
  std::string source_id;                  // empty while the pictures are incomplete
  std::vector<RenderOptions> renderings;  // one for each format; the scripts are the last one's
  std::set<std::string> figure_names;     // with those of single panels
  std::map<std::string, std::string> checksums;  // by picture file, of the source that drew it
};

json read_json(const Path& file) try {
  return json::parse(read_file(file), nullptr, false);
} catch (const InputError&) {
  return {};
}

DrawnState read_state(const Path& directory) {
  DrawnState state;
  try {
    const json stored = read_json(directory / state_name);
    state = {stored.at("source_id"), {}, stored.at("figure_names"), stored.at("checksums")};
    for (const json& entry : stored.at("renderings")) {
      RenderOptions options{.format = entry.at("format"), .title = entry.at("title")};
      if (entry.contains("size_cm"))
        options.size_cm = {entry["size_cm"].at(0), entry["size_cm"].at(1)};
      if (std::ranges::contains(picture_formats, options.format))
        state.renderings.push_back(options);
    }
  } catch (const json::exception&) {
    state = {};  // missing or damaged
  }
  return state;
}

/// A PNG ends with its IEND chunk.
bool is_truncated_picture(const Path& file) try {
  const std::string bytes = read_file(file);
  constexpr std::string_view signature = "\x89PNG", last_chunk = "IEND\xae\x42\x60\x82";
  return bytes.empty() ||
         (bytes.starts_with(signature) && bytes.rfind(last_chunk) == std::string::npos);
} catch (const InputError&) {
  return false;
}

/// The state before a change to the directory's figures. Removes our truncated pictures.
DrawnState prepare_directory(const Path& directory) {
  gnuplot::adopt_unrecorded_figures(directory);
  DrawnState state = read_state(directory);
  for (const Path& file : get_figure_files().list_paths(directory)) {
    const std::string format = replaced(file.extension(), ".", "");
    if (!std::ranges::contains(picture_formats, format)) continue;
    // A picture of unknown size, as a script run by hand leaves, is drawn again at the usual one.
    if (!std::ranges::contains(state.renderings, format, &RenderOptions::format) &&
        get_figure_files().get_state(file) == FileState::generated) {
      state.renderings.insert(state.renderings.begin(), {format});
    }
    if (is_truncated_picture(file)) remove(file);
  }
  return state;
}

void write_state(const Path& directory, const DrawnState& state) {
  json renderings = json::array();
  for (const auto& [format, size, title] : state.renderings) {
    renderings.push_back({{"format", format}, {"title", title}});
    if (size) renderings.back()["size_cm"] = {size->width, size->height};
  }
  write_file(directory / state_name, json{{"source_id", state.source_id},
                                          {"renderings", renderings},
                                          {"figure_names", state.figure_names},
                                          {"checksums", state.checksums}}
                                         .dump(2));
}

Path write_figure_list(const Path& directory, const std::vector<Figure>& figures) {
  json list = json::array();
  for (const Figure& figure : figures)
    list.push_back({{"name", figure.name}, {"title", figure.title}, {"caption", figure.caption}});
  return get_figure_files().write(directory / figure_list_name,
                                  list.dump(2, ' ', false, json::error_handler_t::replace));
}

/// The figures, and each panel of those that are too crowded to read.
std::vector<Figure> add_single_panels(const std::vector<Figure>& figures, const Path& directory,
                                      const RenderOptions& options) {
  std::vector<Figure> all = figures;
  for (const Figure& figure : figures) {
    const double points =
        options.size_cm ? gnuplot::layout_of(figure, options).text_points : HUGE_VAL;
    if (points >= legible_points) continue;
    const size_t count = figure.panels.size();
    std::println(stderr, "{}: at this size its text has only {:g} points; {}",
                 (directory / (figure.name + "." + options.format)).string(), points,
                 count == 1 ? "give it more room"
                            : std::format("each panel is also drawn alone, as {}.{} and so on",
                                          make_panel_name(figure.name, 1), options.format));
    for (size_t i = 0; count > 1 && i < count; ++i)
      all.push_back({.name = make_panel_name(figure.name, i + 1), .panels = {figure.panels[i]}});
  }
  return all;
}

size_t count_gaps(const Figure& figure) {
  size_t count = 0;
  for (const Panel& panel : figure.panels) {
    const auto* chart = std::get_if<Chart>(&panel);
    if (chart == nullptr) continue;
    for (const Series& series : chart->series) {
      for (size_t i = 0; i < series.y.size(); ++i) {
        const auto is_gap = [&](const Vector* values) {
          return i < values->size() && !std::isfinite((*values)(i));
        };
        if (std::ranges::any_of(std::array{&series.x, &series.y, &series.low, &series.high},
                                is_gap))
          ++count;
      }
    }
  }
  return count;
}

void print_notes(const Figure& figure, const Path& directory) {
  if (const size_t count = count_gaps(figure); count > 0) {
    std::println(stderr, "{}: {} has a gap at {} with a NaN or infinite value", directory.string(),
                 figure.name, counted(count, "point"));
  }
  if (const std::string note = gnuplot::describe_script_edits(directory, figure.name);
      !note.empty())
    std::println(stderr, "{}: {}", directory.string(), note);
}

void warn_of_kept_files(const Path& directory, const DrawnState& state,
                        const std::set<Path>& written) {
  std::set<std::string> names(std::from_range, std::views::keys(state.checksums));
  names.emplace(figure_list_name);
  for (const std::string& name : state.figure_names) names.insert({name + ".dat", name + ".bin"});
  for (const std::string& name : names) {
    if (written.contains(directory / name)) continue;
    if (const auto path = get_figure_files().find(directory / name))
      warn_of_fallback_path(directory / name, *path);
  }
}

void remove_figure_files(const Path& directory, const std::set<Path>& kept_paths) {
  for (const Path& file : get_figure_files().list_paths(directory)) {
    if (!kept_paths.contains(file)) get_figure_files().remove(file);
  }
}

}  // namespace

void draw_figures(const std::vector<Figure>& figures, const Path& directory,
                  const std::optional<RenderOptions>& options, const std::string& source_id) {
  create_directories(directory);
  const OutputFiles& files = get_figure_files();
  const DrawnState before = prepare_directory(directory);
  DrawnState after{source_id, before.renderings};
  if (options) {
    std::erase_if(after.renderings,
                  [&](const RenderOptions& other) { return other.format == options->format; });
    after.renderings.push_back(*options);
  } else if (!std::ranges::contains(after.renderings, "png", &RenderOptions::format)) {
    after.renderings.insert(after.renderings.begin(), RenderOptions());
  }
  std::set<Path> written;
  std::mutex mutex;  // for `written` and `after.checksums`
  for (const RenderOptions& rendering : after.renderings) {
    const bool is_requested = options && options->format == rendering.format;
    const std::vector<Figure> all = add_single_panels(figures, directory, rendering);
    parallel_for(all.size(), [&](size_t i) {
      const std::string &name = all[i].name, file_name = name + "." + rendering.format;
      const auto source = gnuplot::make_figure_source(
          all[i], rendering, gnuplot::choose_data_file_names(directory, name));
      const std::vector<Path> paths = gnuplot::write_script_files(directory, name, source);
      const std::string checksum = source.compute_checksum();
      const auto earlier = before.checksums.find(file_name);
      std::optional<Path> picture;
      if (!is_requested && earlier != before.checksums.end() && earlier->second == checksum)
        picture = files.find(directory / file_name);
      // Never from an edited script, which may hold anyone's commands.
      if (!picture)
        picture =
            files.write(directory / file_name, gnuplot::render_source(name, source, rendering));
      const std::scoped_lock lock(mutex);
      written.insert_range(paths);
      written.insert(*picture);
      after.checksums[file_name] = checksum;
    });
    after.figure_names.insert_range(std::views::transform(all, &Figure::name));
  }
  written.insert(write_figure_list(directory, figures));
  remove_figure_files(directory, written);
  write_state(directory, after);
  warn_of_kept_files(directory, after, written);
  for (const Figure& figure : figures) print_notes(figure, directory);
}

bool are_figures_drawn(const Path& directory, const std::string& source_id) {
  const DrawnState state = read_state(directory);
  const OutputFiles& files = get_figure_files();
  const auto has_script_and_data = [&](const std::string& name) {
    std::error_code error;
    return file_size(directory / (name + ".gp"), error) > 0 && !error &&
           files.find(directory / (name + ".dat"));
  };
  const auto is_drawn = [&](const std::string& file_name) {
    const std::optional<Path> picture = files.find(directory / file_name);
    return picture && !is_truncated_picture(*picture);
  };
  return state.source_id == source_id && files.find(directory / figure_list_name) &&
         std::ranges::contains(state.renderings, "png", &RenderOptions::format) &&
         std::ranges::all_of(state.figure_names, has_script_and_data) &&
         std::ranges::all_of(std::views::keys(state.checksums), is_drawn);
}

void discard_figures(const Path& directory) {
  const DrawnState before = prepare_directory(directory);
  if (before.renderings.empty() && get_figure_files().list_paths(directory).empty()) return;
  write_state(directory, {.renderings = before.renderings});
  remove_figure_files(directory, {});
}

}  // namespace rflab
