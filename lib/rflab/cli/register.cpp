// rflab register: the rotation, scale and translation between two images, or of each frame of a
// stack.
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <print>
#include <ranges>

#include "rflab/cli/motion_pictures.hpp"
#include "rflab/cli/output.hpp"
#include "rflab/cli/rounding.hpp"
#include "rflab/cli/terminal.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/warped_frames.hpp"
#include "rflab/io/ownership.hpp"
#include "rflab/perception/transform.hpp"
#include "rflab/registration/stack.hpp"

namespace rflab::cli::register_command {
namespace {

using Json = nlohmann::ordered_json;

constexpr Choice motion_option{
    .name = "motion",
    .value = "similarity",
    .choices = "similarity|rigid|translation",
    .help = "Rotation, scale and translation; no scale; translation only"};
constexpr Count reference_option{
    .name = "reference", .value = 1, .help = "The frame of a stack that the others are aligned to"};
constexpr Count channel_option{.name = "channel",
                               .help = "The channel to measure, from 1 (default: the mean of all)"};
constexpr Real min_probability_option{
    .name = "min-probability",
    .value = default_min_probability,
    .help = "The probability that a transform needs before -o applies it"};
constexpr Text aligned_option{.name = output_option.name,
                              .placeholder = "FILE",
                              .help = "Write B, or the stack, aligned, with a picture to judge by"};

std::string format_as_json(const Registration& found, Json line = Json::object()) {
  const auto m = [&](size_t i) { return rounded(found.matrix.at(i), 10); };
  line["matrix"] = found.found() ? Json{{m(0), m(1), m(2)}, {m(3), m(4), m(5)}} : Json();
  // JSON has no NaN, so these become null.
  line["degrees"] = std::fmod(rounded(found.degrees, 6), 360);
  line["ratio"] = rounded(found.ratio, 8);
  line["dx"] = rounded(found.dx);
  line["dy"] = rounded(found.dy);
  line["probability"] = rounded(found.probability);
  if (!found.found()) line["reason"] = found.reason;
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string format_as_text(const Registration& found, MotionModel model) {
  if (!found.found()) return "cannot tell: " + found.reason;
  const Motion moved{found.degrees, found.dx, found.dy, found.ratio};
  std::string words;
  if (model != MotionModel::translation) {
    words += rules_of(Transform::rotation).in_words(moved) + ", ";
  }
  if (model == MotionModel::similarity) words += rules_of(Transform::scale).in_words(moved) + ", ";
  return std::format("{}{} (probability {:.2f})", words,
                     rules_of(Transform::translation).in_words(moved), found.probability);
}

Image read_measured_image(const Arguments& arguments, const ImageFrame& frame) {
  std::optional<size_t> channel;
  if (arguments.given(channel_option)) channel = arguments[channel_option] - 1;
  Image image = read_frame(frame, channel);
  with_context(frame.name, [&] { require_registrable(image); });
  return image;
}

/// Refuses a job whose grey images and their pyramids would not fit in memory together.
void require_registration_memory(std::initializer_list<const ImageFrame*> frames) {
  constexpr double bytes_per_pixel = 6;
  double pixel_count = 0;
  for (const ImageFrame* frame : frames) {
    const ImageHeader header = read_header(frame->planes[0].page);
    pixel_count += 1.0 * header.height * header.width;
  }
  require_memory(bytes_per_pixel * pixel_count, "registering these images");
}

std::vector<Path> list_input_files(std::span<const ImageFrame> frames) {
  const std::vector<Page> pages(
      std::from_range,
      frames | std::views::transform([](const ImageFrame& frame) { return frame.planes[0].page; }));
  return files_of(pages);
}

/// The file that -o names.
struct AlignedOutput {
  AlignedOutput(const Arguments& arguments, std::span<const ImageFrame> inputs,
                std::vector<ImageFrame> moving, const ImageFrame& reference)
      : output(arguments, list_input_files(inputs), Output::With::picture),
        writer(output.pending().temporary(), output.pending().destination(), std::move(moving),
               reference) {}

  Output output;
  WarpedFrameWriter writer;
};

ImageFrame get_single_frame(const std::string& operand) {
  std::vector<ImageFrame> frames = group_into_frames(pages_of(operand));
  require(frames.size() == 1,
          "{0}: the file has {1} frames; register it alone as a stack, or name a page as {0}:1",
          operand, frames.size());
  return std::move(frames[0]);
}

/// In a directory, the output file and the stacks of earlier runs are not inputs, unless there is
/// no other image.
std::vector<ImageFrame> list_stack_frames(const Arguments& arguments) {
  const auto is_output = [&](const Page& page) {
    std::error_code absent;
    return equivalent(page.file, arguments[aligned_option], absent) ||
           (page.page_count > 1 && is_generated_file(page.file) &&
            group_into_frames(pages_of(page.file)).size() > 1);
  };
  std::vector<ImageFrame> frames;
  for (const std::string& operand : arguments.operands) {
    std::vector<Page> pages = training_pages({operand});
    std::vector<Path> outputs;
    for (const Page& page : pages) {
      if (page.number == 1 && is_output(page)) outputs.push_back(page.file);
    }
    if (outputs.size() == files_of(pages).size()) outputs.clear();
    for (const Path& file : outputs) {
      std::println(stderr, "rflab: {} is an output, and is not read as a frame", file.string());
      std::erase_if(pages, [&](const Page& page) { return page.file == file; });
    }
    frames.append_range(group_into_frames(pages));
  }
  return frames;
}

int register_pair(const Arguments& arguments, MotionModel model) {
  require(!arguments.given(reference_option),
          "--reference is for a stack; of two images, A is the reference");
  const std::array frames{get_single_frame(arguments.operands[0]),
                          get_single_frame(arguments.operands[1])};
  const auto& [fixed, moving] = frames;
  require_registration_memory({&fixed, &moving});
  std::optional<AlignedOutput> file;
  if (arguments.given(aligned_option)) file.emplace(arguments, frames, std::vector{moving}, fixed);

  auto images =
      parallel_map(2, [&](size_t i) { return read_measured_image(arguments, frames.at(i)); });
  const Registration found =
      register_images(images[0], images[1], {model}, ProgressLine().progress());
  const double min_probability = arguments[min_probability_option];
  const bool is_applied = is_accepted(found, min_probability);
  if (file && is_applied) {
    file->output.draw(overlay_figure(images[0], images[1], found));
    images.clear();
    file->writer.write_frames(std::array{found.motion()});
    file->output.commit();
  }
  std::println("{}", arguments[json_option] ? format_as_json(found) : format_as_text(found, model));
  if (!file || is_applied) return 0;
  std::println(stderr, "rflab: {} was not written: {}", arguments[aligned_option],
               found.found() ? std::format("the probability {:.2g} is below --min-probability {}",
                                           found.probability, min_probability)
                             : "registration failed: " + found.reason);
  return 1;
}

void write_stack(const Arguments& arguments, std::span<const Registration> registrations,
                 MotionModel model, AlignedOutput& file) {
  const double min_probability = arguments[min_probability_option];
  std::vector<size_t> unregistered_frames;
  for (const auto& [index, registration] : std::views::enumerate(registrations)) {
    if (!is_accepted(registration, min_probability)) unregistered_frames.push_back(index + 1);
  }
  file.output.draw(drift_figure(registrations, model));
  file.writer.write_frames(
      select_transforms(registrations, arguments[reference_option] - 1, min_probability),
      unregistered_frames);
  file.output.commit();
  if (unregistered_frames.empty()) return;
  std::println(stderr,
               "rflab: {} not registered at --min-probability {}, and moved with the nearest "
               "registered frame towards the reference: {}",
               counted(unregistered_frames.size(), "frame"), min_probability,
               joined(unregistered_frames, ", "));
}

int register_frames(const Arguments& arguments, MotionModel model) {
  const std::vector<ImageFrame> frames = list_stack_frames(arguments);
  require(frames.size() > 1 || frames[0].planes.size() == 1,
          "{0} declares its {1} pages as the channels of one frame; give a second image, or name "
          "them as {0}:1 to {0}:{1} to align them with each other",
          frames[0].name, frames[0].planes.size());
  require(frames.size() > 1, "{} is one image; give a second, or a stack", arguments.operands[0]);
  const size_t reference = arguments[reference_option] - 1;
  require(reference < frames.size(), "--reference is {}, but there are only {} frames",
          reference + 1, frames.size());
  const ImageFrame& fixed = frames[reference];
  require_registration_memory({&fixed, &fixed, &fixed});
  std::optional<AlignedOutput> file;
  if (arguments.given(aligned_option)) file.emplace(arguments, frames, frames, fixed);

  ProgressLine line;
  std::vector<Registration> registrations;
  const auto load_frame = [&](size_t index) {
    return read_measured_image(arguments, frames[index]);
  };
  const auto report_frame = [&](size_t index, const Registration& found) {
    registrations.push_back(found);
    if (isatty(STDOUT_FILENO) != 0) line.clear();
    const std::string& name = frames[index].name;
    std::println("{}", arguments[json_option]
                           ? format_as_json(found, {{"frame", index + 1}, {"name", name}})
                           : std::format("{}: {}", name, format_as_text(found, model)));
  };
  register_stack(frames.size(), reference, load_frame, report_frame, {model}, line.progress());
  line.clear();
  if (file) write_stack(arguments, registrations, model, *file);
  return 0;
}

int run(const Arguments& arguments) {
  const MotionModel model = motion_model_named(arguments[motion_option]);
  return (arguments.operands.size() == 2 ? register_pair : register_frames)(arguments, model);
}

const Registered<Command> registered{{
    .id = "register",
    .operands = "IMAGE...",
    .summary = "Find the rotation, scale and translation between images, and align them",
    .details =
        "Two images, A and B, get one line: how the content moved from A to B, as a viewer "
        "displays it. A stack gets a line for each frame. It is a file of several pages, a "
        "directory, or more than two images. In a hyperstack, the channels and slices of a time "
        "point move together.\n\n"
        "The probability is that the images are related by such a motion and that this one is "
        "right to about a pixel. Where nothing can be told, a reason takes the answer's place.",
    .example = "rflab register before.png after.png -o aligned.png\n"
               "rflab register movie.tif --motion translation -o steady.tif --json",
    .options = {motion_option, reference_option, channel_option, min_probability_option,
                aligned_option, force_output_option, no_picture_option, json_option},
    .run = run,
}};

}  // namespace
}  // namespace rflab::cli::register_command
