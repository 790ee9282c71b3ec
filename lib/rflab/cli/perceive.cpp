// rflab perceive: how the content moved between two images, or within each of many pairs of
// patches.
#include "rflab/registration/perceive.hpp"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <print>
#include <ranges>

#include "rflab/cli/motion_pictures.hpp"
#include "rflab/cli/output.hpp"
#include "rflab/cli/rounding.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/image/read.hpp"
#include "rflab/io/data.hpp"
#include "rflab/perception/model_file.hpp"
#include "rflab/perception/motion_space.hpp"

namespace rflab::cli::perceive {
namespace {

constexpr Text at{.name = "at",
                  .placeholder = "X,Y",
                  .help = "The place in A to ask about, in pixels from the top left corner"};
constexpr Count every{.name = "every",
                      .most = 1'000'000,
                      .help = "Ask about a place every N pixels: a field of local motions"};
constexpr Count window{.name = "window",
                       .least = 2,
                       .most = 1'000'000,
                       .help = "Width in pixels of the square to look at (default: see above)"};
constexpr Choice decoder{.name = "decoder",
                         .value = "likelihood",
                         .choices = "likelihood|paper",
                         .help = "Ours, or the three-layer model of Yang et al."};

Position parse_position(std::string_view text) {
  const auto number = [&](std::string_view part) {
    double value = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), value);
    require(error == std::errc() && end == part.data() + part.size() && std::isfinite(value),
            "--at takes two numbers, such as 120,80, not '{}'", text);
    return value;
  };
  const size_t comma = text.find(',');
  return {number(text.substr(0, comma)),
          number(comma == std::string_view::npos ? "" : text.substr(comma + 1))};
}

std::string as_json(Transform transform, const Percept& percept, std::optional<Position> place) {
  nlohmann::ordered_json line;
  Motion motion = percept.motion.value_or(Motion{NAN, NAN, NAN, NAN});  // null in JSON
  motion.degrees = std::fmod(rounded(motion.degrees), 360);
  if (place) {
    line = {
        {"x", place->x}, {"y", place->y}, {"dx", rounded(motion.dx)}, {"dy", rounded(motion.dy)}};
  }
  for (const auto& [key, member] : rules_of(transform).parameters) {
    line[key] = rounded(motion.*member);
  }
  line["probability"] = rounded(percept.probability);
  line["window"] = percept.window;
  if (!percept.motion) line["reason"] = percept.reason;
  return line.dump();
}

std::string in_words(Transform transform, const Percept& percept, std::optional<Position> place) {
  std::string words = place ? std::format("{},{}: ", place->x, place->y) : "";
  if (!percept.motion) return words + "cannot tell: " + percept.reason;
  if (place && transform != Transform::translation) {
    words += rules_of(Transform::translation).in_words(*percept.motion) + ", ";
  }
  return std::format("{}{} (probability {:.2f}, window of {} pixels)", words,
                     rules_of(transform).in_words(*percept.motion), percept.probability,
                     percept.window);
}

void show(const Arguments& arguments, const Model& model, const Percept& percept,
          std::optional<Position> place = {}) {
  const auto describe = arguments[json_option] ? as_json : in_words;
  std::println("{}", describe(model.family.transform, percept, place));
}

void write_field(Hdf5Writer& file, const MotionField& field) {
  const auto write = [&](const char* name, const auto& items, const auto& value) {
    Matrix values = zeros(field.rows, field.columns);
    std::ranges::transform(items, values.data(),
                           [&](const auto& item) { return std::invoke(value, item); });
    file.write(name, values);
  };
  const auto part = [](double Motion::* member) {
    return [=](const Percept& percept) { return percept.motion ? (*percept.motion).*member : NAN; };
  };
  write("x", field.places, &Position::x);
  write("y", field.places, &Position::y);
  write("dx", field.percepts, part(&Motion::dx));
  write("dy", field.percepts, part(&Motion::dy));
  write("degrees", field.percepts, part(&Motion::degrees));
  write("ratio", field.percepts, part(&Motion::ratio));
  write("probability", field.percepts, &Percept::probability);
}

void show_field(const Arguments& arguments, const Model& model, const PerceiveOptions& options) {
  require(!options.at, "--every covers the whole image, so it cannot go with --at");
  const std::array pages{one_page(options.names[0]), one_page(options.names[1])};
  std::optional<Output> output;
  if (arguments.given(output_option)) {
    const std::vector<Path> inputs{arguments.operands[0], pages[0].file, pages[1].file};
    output.emplace(arguments, "motion field", inputs, Output::With::picture);
  }
  const Image first = read_image(pages[0]);
  const MotionField field = perceive_field(model, first, read_image(pages[1]), arguments[every],
                                           options, ProgressLine().progress());
  if (output) {
    write_field(output->file(), field);
    output->draw(field_figure(first, field, arguments[every]));
    output->commit();
  }
  if (output && !arguments[json_option]) {
    const auto is_sure = [](const Percept& percept) { return percept.probability >= 0.9; };
    std::println("{}: {} x {} places, {} with a probability of 0.9 or more",
                 arguments[output_option], field.columns, field.rows,
                 std::ranges::count_if(field.percepts, is_sure));
    return;
  }
  for (const auto& [place, percept] : std::views::zip(field.places, field.percepts)) {
    show(arguments, model, percept, place);
  }
}

void show_patches(const Arguments& arguments, const Model& model, const PerceiveOptions& options) {
  const auto& [first, second] = options.names;
  require(is_data_operand(first) && is_data_operand(second),
          "{} and {} must both be images, or both be stacks of patches", first, second);
  require(!options.at && !options.window && !arguments.given(every),
          "--at, --window and --every apply to images, not to stacks");
  const PatchPairs pairs{read_patch_stack(first, model.family.size),
                         read_patch_stack(second, model.family.size)};
  require(pairs.first.shape(0) == pairs.second.shape(0), "{} holds {} patches but {} holds {}",
          first, pairs.first.shape(0), second, pairs.second.shape(0));
  for (const Percept& percept : perceive_patches(model, pairs, options.decoder)) {
    show(arguments, model, percept);
  }
}

int run(const Arguments& arguments) {
  require(arguments.given(every) || !arguments.given(output_option),
          "-o writes a field of motions, so it needs --every");
  const Model model = read_model(arguments.operands[0]);
  with_context(arguments.operands[0], [&] { require_motion(model.family); });
  PerceiveOptions options{
      .decoder = arguments[decoder] == "paper" ? Decoder::paper : Decoder::likelihood,
      .names = {arguments.operands[1], arguments.operands[2]}};
  if (arguments.given(at)) options.at = parse_position(arguments[at]);
  if (arguments.given(window)) options.window = arguments[window];

  if (std::ranges::any_of(options.names, is_data_operand)) {
    show_patches(arguments, model, options);
  } else if (arguments.given(every)) {
    show_field(arguments, model, options);
  } else {
    const Image first = read_image(options.names[0]);
    show(arguments, model, perceive_images(model, first, read_image(options.names[1]), options));
  }
  return 0;
}

const Registered<Command> registered{{
    .id = "perceive",
    .operands = "MODEL A B",
    .summary = "Tell how the content turned, shifted or grew from A to B",
    .details =
        "MODEL comes from `rflab train`. A and B are two images, or two stacks of P x n x n "
        "patches given as file.h5:/name, .mat or .npy, which get one line for each pair.\n\n"
        "On images the model proposes motions, which share the search, the refinement and the "
        "probability of `rflab register`. It looks at the whole of both, or with --at and --every "
        "at windows of 48 pixels. On patches, and on windows under 24 pixels, the model answers "
        "alone, and the probability is that of being within one step: 15 degrees, 10% of scale, or "
        "1/n of the window. Below 0.05 a reason takes the answer's place.",
    .example = "rflab perceive rotation.h5 photo.png turned.png --json\n"
               "rflab perceive translation.h5 before.png after.png --every 16 -o field.h5",
    .options = {at, every, window, decoder, output_option, force_output_option, no_picture_option,
                json_option},
    .run = run,
}};

}  // namespace
}  // namespace rflab::cli::perceive
