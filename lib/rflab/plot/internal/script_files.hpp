// A figure's script and data on disk, where the user may edit them and run the script.
#pragma once

#include "rflab/io/ownership.hpp"
#include "rflab/plot/internal/layout.hpp"

namespace rflab::gnuplot {

inline constexpr std::string_view figure_list_name = "figures.json";
inline constexpr std::array picture_formats{"png", "svg", "pdf"};

/// The owner of every figure's files.
const OutputFiles& get_figure_files();

std::string make_panel_name(const std::string& figure_name, size_t number);

/// The names under which the figure's data can be written in `directory`.
DataFileNames choose_data_file_names(const Path& directory, const std::string& figure_name);

/// Writes NAME.gp, NAME.dat and, if there are pixels, NAME.bin. Returns the paths that it used.
std::vector<Path> write_script_files(const Path& directory, const std::string& figure_name,
                                     const FigureSource& source);

/// What the user needs to know of an edited NAME.gp; empty if there is none.
std::string describe_script_edits(const Path& directory, const std::string& figure_name);

/// Adopts the unchanged figures in a directory that has no ownership records, as one that a release
/// before 2.2.0 wrote.
void adopt_unrecorded_figures(const Path& directory);

}  // namespace rflab::gnuplot
