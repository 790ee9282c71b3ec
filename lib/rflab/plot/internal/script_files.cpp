#include "rflab/plot/internal/script_files.hpp"

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "rflab/core/error.hpp"

namespace rflab::gnuplot {
namespace {

/// The first line identifies an unedited script where the ownership records are missing.
std::string add_checksum_line(std::string_view script) {
  boost::crc_32_type checksum;
  checksum.process_bytes(script.data(), script.size());
  return std::format("# Once edited, this script is never replaced. Its checksum was {:08x}.\n{}",
                     checksum.checksum(), script);
}

/// Another run may remove the file at any moment.
std::string read_if_present(const Path& file) try {
  return read_file(file);
} catch (const InputError&) {
  return "";
}

/// Run by hand, the script records the picture that it drew, as rflab does with its own.
std::string format_record_commands(const std::string& figure_name) {
  std::string text =
      "\n# This lets rflab replace the picture when the data changes, unless you edit it.\n";
  for (const char* format : picture_formats) {
    const std::string file_name = std::format("{}.{}", figure_name, format);
    text += std::format("if (picture_file eq \"{}\") {{ system \"{}\" }}\n", file_name,
                        get_figure_files().format_record_command(file_name));
  }
  return text;
}

/// The figures and single panels that a list of ours names. Empty for any other file.
std::vector<std::string> read_listed_names(const Path& directory) try {
  std::vector<std::string> names;
  for (const auto& entry : nlohmann::json::parse(read_if_present(directory / figure_list_name))) {
    const std::string name = entry.at("name");
    if (!is_plain_name(name) || !entry.contains("caption")) return {};
    names.push_back(name);
    for (size_t i = 1; exists(directory / (make_panel_name(name, i) + ".gp")); ++i)
      names.push_back(make_panel_name(name, i));
  }
  return names;
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace

const OutputFiles& get_figure_files() {
  static const OutputFiles files("figures");
  return files;
}

std::string make_panel_name(const std::string& figure_name, size_t number) {
  return std::format("{}-panel-{}", figure_name, number);
}

DataFileNames choose_data_file_names(const Path& directory, const std::string& figure_name) {
  const OutputFiles& files = get_figure_files();
  return {files.choose_path(directory / (figure_name + ".dat")).filename(),
          files.choose_path(directory / (figure_name + ".bin")).filename()};
}

std::vector<Path> write_script_files(const Path& directory, const std::string& figure_name,
                                     const FigureSource& source) {
  const OutputFiles& files = get_figure_files();
  std::vector paths{files.write(directory / source.file_names.data, source.data)};
  if (!source.pixels.empty())
    paths.push_back(files.write(directory / source.file_names.pixels, source.pixels));
  const Path script = files.choose_path(directory / (figure_name + ".gp"));
  const std::string usage = std::format(
      "# Run in this directory: gnuplot {0}, or gnuplot -e \"format='pdf'\" {0} (or 'svg').\n",
      script.filename().string());
  paths.push_back(files.write(
      script, add_checksum_line(usage + source.script + format_record_commands(figure_name))));
  return paths;
}

std::string describe_script_edits(const Path& directory, const std::string& figure_name) {
  const Path script = directory / (figure_name + ".gp");
  const Path fresh_script = get_figure_files().choose_path(script);
  if (fresh_script == script) return "";
  const std::string data_name = choose_data_file_names(directory, figure_name).data;
  return std::format("kept {}.gp, which has your edits, and drew the picture from {}. {}",
                     figure_name, fresh_script.filename().string(),
                     read_if_present(script).contains(data_name)
                         ? "Run yours to draw the new data in your style"
                         : "Yours does not load " + data_name + ", so it may draw older data");
}

void adopt_unrecorded_figures(const Path& directory) {
  const OutputFiles& files = get_figure_files();
  const Path list = directory / figure_list_name;
  if (has_ownership_record(list)) return;
  files.adopt_if_equal(list, "[]");
  std::vector<Path> companions;
  for (const std::string& name : read_listed_names(directory)) {
    for (const char* extension : {".png", ".svg", ".pdf", ".dat"})
      companions.push_back(directory / (name + extension));
    for (Path script = directory / (name + ".gp"); exists(script);
         script = get_fallback_path(script)) {
      const std::string text = read_if_present(script);
      const std::string unedited = add_checksum_line(text.substr(text.find('\n') + 1));
      files.adopt_if_equal(script, unedited);
      // An edited script that loads no NAME.dat has its numbers inline, and needs its old pixels.
      if (text == unedited || text.contains(name + ".dat"))
        companions.push_back(Path(script).replace_extension(".bin"));
    }
  }
  if (!companions.empty()) files.adopt_with_anchor(list, companions);
}

}  // namespace rflab::gnuplot
