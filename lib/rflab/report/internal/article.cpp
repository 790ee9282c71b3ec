#include "rflab/report/internal/article.hpp"

#include <ranges>

#include "rflab/core/error.hpp"
#include "rflab/core/statistics.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/listing.hpp"
#include "rflab/report/internal/verdict_text.hpp"

namespace rflab::report {
namespace {

const std::vector<std::string> claim_kinds{"verdict", "published", "value",
                                           "held",    "control",   "readings"};
const std::vector<std::string> result_kinds{"metric", "range", "timing", "parameter", "seeds"};

/// Encloses a figure's id in the expanded text. Markdown has no use for it.
constexpr char figure_mark = '\0';

/// "experiment/metric" or "claim/reading" as its two halves.
std::pair<std::string, std::string> halves(const std::string& name) {
  const size_t slash = name.find('/');
  if (slash == std::string::npos) return {name, ""};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

/// By a format such as .2f or .1e, or .1% for a share.
std::string formatted(double value, std::string format) {
  const bool is_share = format.ends_with('%');
  if (is_share) format.back() = 'f';
  try {
    std::string text = format_as("{:" + format + "}", is_share ? 100 * value : value);
    if (text.starts_with('-'))
      text.replace(0, 1, text.find_first_of("123456789i") == std::string::npos ? "" : "−");
    return is_share ? text + "%" : text;
  } catch (const std::format_error& error) {
    refuse("'{}' is not a format for a number: {}", format, error.what());
  }
}

/// The one of `things` that has this name. Refuses any other name, and suggests the nearest.
template <class Things, class Name>
const auto& called(const std::string& name, std::string_view kind, Things&& things, Name name_in) {
  std::vector<std::string> known;
  for (const auto& thing : things) {
    if (known.emplace_back(std::invoke(name_in, thing)) == name) return thing;
  }
  refuse_unknown(kind, name, known);
}

std::string readings_table(const VerdictRow& claim) {
  std::string table =
      "\n| Reading | Ours | Criterion | Control | Verdict |\n|---|---|---|---|---|\n";
  for (const ReadingRow& reading : claim.readings) {
    table += markdown_row({reading.name, reading.ours, reading.criterion, brief_control(reading),
                           with_count(reading.verdict, reading.count)}) +
             '\n';
  }
  return table;
}

}  // namespace

std::string Article::Subject::link() const {
  return std::format("[{}](#{} \"{}\")",
                     with_count(verdict(), named != nullptr ? named->count : claim.count),
                     markdown_text(claim.id), name_of(verdict()));
}

Article::Subject Article::subject_of(const std::string& name) const {
  const auto [id, reading] = halves(name);
  const VerdictRow& claim =
      called(id, "claim", tables | std::views::transform(&VerdictTable::rows) | std::views::join,
             &VerdictRow::id);
  return {claim, reading.empty()
                     ? nullptr
                     : &called(reading, "reading of " + id, claim.readings, &ReadingRow::name)};
}

const ResultStatus& Article::find_status(const std::string& experiment) const {
  return called(experiment, "experiment", evaluation.statuses,
                [](const ResultStatus& status) { return status.experiment->id; });
}

std::string Article::about_claim(const std::string& kind, const Subject& subject,
                                 const std::string& format) const {
  const VerdictRow& claim = subject.claim;
  if (kind == "verdict") return subject.link();
  if (kind == "published") {
    require(!claim.published.empty(), "the claim {} has no published value", claim.id);
    return markdown_text(claim.published);
  }
  require(!claim.readings.empty(), "the claim {} is untestable, so it has no {}", claim.id, kind);
  if (kind == "readings") return readings_table(claim);
  const ReadingRow& reading = subject.reading();
  if (reading.evidence.seeds == 0) return "(" + in_words(reading.verdict) + ")";
  if (kind == "value") return formatted(reading.evidence.median, format);
  if (kind == "held") return reading.count;
  const ClaimResult& judged = called(claim.id, "claim", evaluation.claims,
                                     [](const ClaimResult& entry) { return entry.claim.id; });
  const ReadingResult& tested =
      called(reading.name, "reading", judged.readings,
             [](const ReadingResult& entry) { return entry.reading.name; });
  require(tested.reading.control.has_value(), "the claim {} has no control", claim.id);
  return tested.control ? tested.control->count() : "(not run)";
}

std::string Article::about_result(const std::string& kind, const std::string& path,
                                  const std::string& format) const {
  const auto [id, name] = halves(path);
  const ResultStatus& status = find_status(id);
  const Result& result = status.result;
  if (kind == "parameter") {
    const auto values =
        status.is_current() ? result.parameters : Settings(status.experiment->parameters).texts();
    if (!values.contains(name)) refuse_unknown("parameter", name, keys(values));
    return markdown_text(values.at(name));
  }
  if (!status.is_current()) return std::format("({})", replaced(status.get_state_name(), "-", " "));
  if (kind == "seeds") return std::to_string(status.spec.seed_count);
  if (kind == "timing") {
    return result.timings.empty() ? "(not timed)"
                                  : formatted(median(elements(result.timing(name))), format);
  }
  // Other parameters may well give other metrics.
  if (status.state == ResultStatus::State::custom && !result.metrics.contains(name))
    return "(not measured)";
  if (kind == "metric") return formatted(result.median(name), format);
  const auto [least, most] = std::ranges::minmax(result.metric(name));
  return std::format("{} to {}", formatted(least, format), formatted(most, format));
}

std::string Article::figures_of(const std::string& path, bool all) const {
  const auto [id, name] = halves(path);
  const ResultStatus& status = find_status(id);
  if (!status.is_current()) return std::format("\n> No figure: `{}` has no current result.\n", id);
  std::string marks;
  std::vector<std::string> known;
  for (const Exhibit& exhibit : gallery) {
    if (exhibit.status != &status) continue;
    known.push_back(exhibit.figure.name);
    if (all || exhibit.figure.name == name) marks += figure_mark + exhibit.id + figure_mark;
  }
  if (marks.empty() && status.state == ResultStatus::State::default_run)
    refuse_unknown("figure", name, known);
  return marks;
}

std::string Article::value_of(const Placeholder& placeholder) const {
  const auto& [words, stands_alone] = placeholder;
  const std::string& kind = words[0];
  std::vector<std::string> kinds{"tally", "figure", "figures", "if", "or", "end"};
  kinds.append_range(claim_kinds);
  kinds.append_range(result_kinds);
  if (!std::ranges::contains(kinds, kind)) refuse_unknown("placeholder", kind, kinds);
  require(words.size() == 2 || words.size() == 3,
          "{} takes a name, and for a number a format; quote a name with spaces", kind);
  require(stands_alone || !(kind.starts_with("figure") || kind == "readings"),
          "{} needs a line of its own", kind);
  const std::string format = words.size() > 2 ? words[2] : ".3g";
  if (std::ranges::contains(claim_kinds, kind))
    return about_claim(kind, subject_of(words[1]), format);
  if (std::ranges::contains(result_kinds, kind)) return about_result(kind, words[1], format);
  if (kind == "tally")
    return replaced(called(words[1], "source", tables, &VerdictTable::source).tally, "-", " ");
  return figures_of(words[1], kind == "figures");
}

std::vector<Passage> Article::passages_of(const Path& file) const {
  require(!read_file(file).contains(figure_mark), "{}: it is not UTF-8 text", file.string());
  const auto sentence = [&](const std::string& name) {
    const Subject subject = subject_of(name);
    std::string says = markdown_text(subject.claim.says);
    if (says.ends_with('.')) says.pop_back();
    const std::string reading =
        subject.named != nullptr ? " (" + markdown_text(subject.named->name) + ")" : "";
    return std::format("In this run, “{}”{} is {}.", says, reading, subject.link());
  };
  const std::string text = expanded(
      file,
      {.value = [&](const Placeholder& placeholder) { return value_of(placeholder); },
       .verdict = [&](const std::string& name) { return name_of(subject_of(name).verdict()); },
       .neutral_sentence = sentence});
  std::vector<Passage> passages;
  const auto parts = split(text, figure_mark);
  for (const auto pair : std::views::chunk(parts, 2))
    passages.push_back({pair[0], pair.size() > 1 ? pair[1] : ""});
  return passages;
}

std::vector<Path> article_files(const Path& paper_folder) {
  const Path folder = paper_folder / "article";
  return exists(folder) ? list_files(folder, ".md") : std::vector<Path>();
}

}  // namespace rflab::report
