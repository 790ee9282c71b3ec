// rflab ica: independent sources from a recording in any of the everyday formats.
#include <print>
#include <ranges>

#include "rflab/cli/ica_options.hpp"
#include "rflab/cli/output.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/recording.hpp"

namespace rflab::cli::ica {
namespace {

constexpr Count components{.name = "components",
                           .most = 100'000,
                           .help = "Sources to find; by default, as many as the data's rank"};
constexpr Flag transpose{.name = "transpose", .help = "The data has a channel to a row"};
constexpr Text columns_option{.name = "columns",
                              .placeholder = "A,B,3-10",
                              .help = "The channels, by name or by position from 1"};
constexpr Text excluded_option{
    .name = "exclude-columns", .placeholder = "A,B,3-10", .help = "Columns that are no channels"};
constexpr Text rows_option{
    .name = "rows",
    .placeholder = "FIRST-LAST",
    .help = "The samples, counted from 1 below any header; LAST may be left out"};
constexpr Text header_option{.name = "header-row",
                             .placeholder = "N|none",
                             .help = "The line of a table that names its columns"};
constexpr Choice decimal_option{
    .name = "decimal",
    .value = "auto",
    .choices = "auto|point|comma",
    .help = "A table's decimal mark; the other may then group thousands"};
constexpr Choice format_option{.name = "format",
                               .value = "auto",
                               .choices = data_format_names,
                               .help = "The input's format; txt has spaces between cells"};
constexpr Count rate{.name = "rate",
                     .most = 10'000'000,
                     .help = "Samples a second, for -o FILE.wav; by default the input's, or 44100"};
constexpr Text output_file{.name = output_option.name,
                           .placeholder = "FILE",
                           .help = "HDF5; or .npy, .csv, .tsv or .wav for the sources alone"};

RowRange parse_row_range(const std::string& text) {
  const auto parts = split(text + "-", '-');
  require(parts.size() == 2, "--rows takes FIRST-LAST, such as 1-1000, not '{}'", text);
  return with_context("--rows " + text, [&] {
    const size_t first = parse_value(Count{.name = "FIRST", .most = UINT32_MAX}, parts[0]);
    if (parts[1].empty()) return RowRange{first - 1};
    return RowRange{
        first - 1,
        parse_value(Count{.name = "LAST", .least = first, .most = UINT32_MAX}, parts[1])};
  });
}

DataOptions make_data_options(const Arguments& arguments) {
  DataOptions options{.transpose = arguments[transpose],
                      .columns = arguments[columns_option],
                      .excluded_columns = arguments[excluded_option]};
  if (arguments.given(rows_option)) options.rows = parse_row_range(arguments[rows_option]);
  if (const std::string& line = arguments[header_option]; !line.empty())
    options.header_line = line == "none" ? 0 : parse_value(Count{.name = "header-row"}, line);
  if (arguments[decimal_option] != "auto")
    options.decimal_mark = arguments[decimal_option] == "point" ? '.' : ',';
  return options;
}

/// The strongest sources, one above the other. Sound is shown whole, as its envelope.
Chart traces(const MatrixF& sources, double sample_rate) {
  constexpr size_t most_sources = 10, most_points = 500;
  const size_t count = std::min(sources.shape(1), most_sources);
  const size_t length =
      sample_rate > 0 ? sources.shape(0) : std::min(sources.shape(0), most_points);
  const size_t step = (length + most_points - 1) / most_points, points = length / step;
  Chart chart{.title = count < sources.shape(1) ? std::format("The {} strongest sources", count)
                                                : "Sources",
              .x = {.label = sample_rate > 0 ? "seconds" : "sample"},
              .y = {.label = "source", .from = -0.6, .to = count - 0.4}};
  if (length < sources.shape(0)) chart.title += std::format(", over the first {} samples", length);
  for (size_t k = count; k-- > 0;) {
    Series trace{
        .x = zeros(2 * points), .y = zeros(2 * points), .colour = Colour::blue, .thickness = 0.5};
    double peak = 1e-30;
    for (size_t i = 0; i < points; ++i) {
      double low = HUGE_VAL, high = -HUGE_VAL;
      for (size_t t = i * step; t < (i + 1) * step; ++t) {
        low = std::min<double>(low, sources(t, k));
        high = std::max<double>(high, sources(t, k));
      }
      trace.x(2 * i) = trace.x(2 * i + 1) = sample_rate > 0 ? i * step / sample_rate : i + 1;
      const bool is_missing = low > high;
      trace.y(2 * i) = is_missing ? NAN : low;
      trace.y(2 * i + 1) = is_missing ? NAN : high;
      peak = std::max({peak, -low, high});
    }
    for (double& y : elements(trace.y)) y = chart.series.size() + 0.48 * y / peak;
    chart.y.categories.push_back(std::to_string(k + 1));
    chart.series.push_back(std::move(trace));
  }
  return chart;
}

/// Channels may be in different units, so each is shown as the shares of its own deviation.
Picture mixing_picture(const Matrix& mixing, const std::vector<std::string>& channels) {
  constexpr size_t most = 64;
  const Matrix shares = unit_rows(mixing);
  const size_t rows = std::min(mixing.shape(0), most), columns = std::min(mixing.shape(1), most);
  Picture picture{.title = "Mixing",
                  .values = copy_of(View(shares.data(), rows, columns, shares.shape(1))),
                  .scale = Scale::diverging,
                  .from = -1,
                  .to = 1,
                  .legend = "relative weight",
                  .x = {.label = "source"},
                  .y = {.label = "channel"}};
  if (picture.values.size() < mixing.size())
    picture.title += std::format(", the first {} × {}", rows, columns);
  if (rows <= 24) {
    for (const std::string& name : channels)
      picture.y.categories.push_back(
          text_length(name) <= 20 ? name : std::to_string(picture.y.categories.size() + 1));
  }
  if (rows <= 10 && columns <= 8) picture.numbers = "{:.2f}";
  return picture;
}

IndependentComponents separate(const Data& data, const Arguments& arguments) try {
  const WhiteningOptions whitening{.components = arguments[components]};
  ProgressLine line;
  IcaOptions options{.progress = line.progress()};
  read_ica_options(arguments, options);
  const Samples samples =
      std::visit([](const auto& values) { return Samples(values); }, data.values);
  return independent_components(samples, whitening, options, Random(arguments[seed_option]));
} catch (const TooFewSamples& error) {
  refuse("{}; {}", error.what(),
         arguments[transpose] ? "if the data has a sample to a row, leave out --transpose"
                              : "if the data has a channel to a row, add --transpose");
}

void write_components(Hdf5Writer& file, const IndependentComponents& found, const Recording& data) {
  file.write("mean", found.mean);
  file.write("unmixing", found.unmixing);
  file.write("mixing", found.mixing);
  file.write("sources", found.sources);
  file.write("gaussian_sources",
             reshaped<size_t>(found.gaussian_sources, found.gaussian_sources.size()));
  if (!data.channel_names.empty()) file.write_texts("channels", data.channel_names);
  if (data.sample_rate > 0) file.attribute("sample_rate", data.sample_rate);
}

int run(const Arguments& arguments) {
  const std::string &operand = arguments.operands.front(), &name = arguments[output_option];
  const DataOptions options = make_data_options(arguments);
  const DataLocation location = locate_data(operand, arguments[format_option]);
  const std::vector<Path> inputs = files_behind(location);
  const bool is_hdf5 = !can_write_samples(name);
  Output output = is_hdf5
                      ? Output(arguments, "independent components", inputs, Output::With::picture)
                      : Output(arguments, inputs, Output::With::picture);
  Recording data = read_recording(location, options);
  if (arguments.given(rate)) data.sample_rate = arguments[rate];
  if (!data.dropped_columns.empty()) {
    std::println(stderr, "rflab: {}: not taken as channels: {}", operand,
                 joined(data.dropped_columns, ", "));
  }
  const IndependentComponents found =
      with_context(operand, [&] { return separate(data, arguments); });

  output.draw({.name = "sources",
               .title = "Independent components",
               .panels = {traces(found.sources, data.sample_rate),
                          mixing_picture(found.mixing, data.channel_names)}});
  if (is_hdf5) {
    output.file().attribute("dataset", location.name);
    write_components(output.file(), found, data);
  } else {
    write_samples(output.pending(), found.sources, "source",
                  data.sample_rate > 0 ? data.sample_rate : 44'100);
  }
  output.commit();
  std::println("{}: {} ({} sub-Gaussian{}) from {} samples of {} values, in {} iterations", name,
               counted(found.unmixing.shape(0), "source"), found.sub_gaussian_count,
               found.skewed_count > 0 ? std::format(", {} skewed", found.skewed_count) : "",
               data.shape[0] - found.missing_sample_count, data.shape[1], found.summary.iterations);
  if (found.missing_sample_count > 0) {
    std::println("Left out of the fit for a missing value, and {} in the output: {}",
                 get_extension(name) == ".wav" ? "silent" : "NaN",
                 counted(found.missing_sample_count, "sample"));
  }
  const std::string reason =
      describe_source_count(found, [&](size_t channel) { return data.describe_channel(channel); });
  if (!reason.empty()) std::println("{}", reason);
  if (!found.gaussian_sources.empty()) {
    const auto numbers =
        found.gaussian_sources | std::views::transform([](size_t k) { return k + 1; });
    std::println(
        "Sources {}, counted from 1, cannot be told from Gaussian, so they are not separated from "
        "each other",
        joined(numbers, ", "));
  }
  return 0;
}

const Registered<Command> registered{
    {.id = "ica",
     .operands = "DATA",
     .summary = "Separate mixed signals into independent sources",
     .details =
         "DATA is file.h5:/name, file.mat:/name, file.npz:/name, a .npy or .wav file or a table of "
         "text, of shape (samples, channels). A file with one array needs no name. Each source "
         "gets the density "
         "that suits it. The output holds /sources, /mean, /unmixing and /mixing: sources = "
         "(X - mean) unmixing^T. They have unit variance, and the one that explains most of "
         "the data comes first. A picture goes beside it.",
     .example = "rflab ica recording.csv --components 20 -o sources.h5\n"
                "rflab ica two-voices.wav -o sources.wav",
     .options = {components, transpose, columns_option, excluded_option, rows_option, header_option,
                 decimal_option, format_option, ica_solver_option, ica_tolerance_option,
                 ica_iterations_option, seed_option, rate, output_file, force_output_option,
                 no_picture_option},
     .run = run}};

}  // namespace
}  // namespace rflab::cli::ica
