#include "rflab/cli/command.hpp"

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/resources.hpp"
#include "rflab/harness/selection.hpp"

namespace rflab::cli {
namespace {

namespace po = boost::program_options;

std::vector<Parameter> options_of(const Command& command) {
  auto options = command.options;
  options.emplace_back(threads_option);
  return options;
}

bool is_required(const Parameter& option) {
  const auto* choice = std::get_if<Choice>(&option);
  return choice != nullptr && choice->value.empty();
}

/// Boost splits the words. The values stay texts, because it would read -1 into an unsigned.
std::vector<po::option> split_words(const Command& command, const std::vector<std::string>& words) {
  po::options_description description;
  std::vector<std::string> names;
  for (const Parameter& option : options_of(command)) {
    const std::string name = name_of(option);
    names.push_back("--" + name);
    description.add_options()((name == output_option.name ? name + ",o" : name).c_str(),
                              new po::untyped_value(std::holds_alternative<Flag>(option)));
  }
  try {
    return po::command_line_parser(words)
        .options(description)
        .style(po::command_line_style::unix_style ^ po::command_line_style::allow_guessing)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    refuse_unknown("option", split(error.get_option_name(), '=').at(0), names);
  } catch (const po::error& error) {
    refuse("{}", error.what());
  }
}

void check_operand_count(const Command& command, const std::vector<std::string>& operands) {
  const size_t named = command.operands.starts_with('[') ? 0 : split(command.operands, ' ').size();
  const bool takes_more = command.operands.contains("...");
  const std::string hint = std::format("see '{} {} --help'", paper().program, command.id);
  require(operands.size() >= named, "{} needs {}; {}", command.id, command.operands, hint);
  if (!takes_more && operands.size() > named)
    refuse("{} does not expect '{}'; {}", command.id, operands[named], hint);
}

/// Boost takes the next word as an option's value even if it is an option itself.
void check_value(const po::option& word) {
  if (word.value.empty()) return;
  const std::string& text = word.value[0];
  require(!text.empty(), "--{} is empty", word.string_key);
  const bool is_option =
      text.size() > 1 && text[0] == '-' && !std::string_view("0123456789.").contains(text[1]);
  require(!is_option || word.original_tokens.size() == 1,
          "--{0} needs a value, but {1} follows it; if that is the value, write --{0}={1}",
          word.string_key, text);
}

/// An example is about the program's own experiments.
std::string filled_in(std::string text) {
  std::map<std::string, std::string> words{
      {"{id}", "ID"}, {"{key}", "KEY"}, {"{value}", "2"}, {"{half}", "1"}};
  for (const Experiment* experiment :
       std::views::reverse(select_experiments())) {  // the first wins
    for (const Parameter& parameter : std::views::reverse(experiment->parameters)) {
      const auto* count = std::get_if<Count>(&parameter);
      if (count == nullptr || count->value / 2 < std::max<size_t>(count->least, 10)) continue;
      words = {{"{id}", experiment->id},
               {"{key}", name_of(parameter)},
               {"{value}", std::to_string(count->value)},
               {"{half}", std::to_string(count->value / 2)}};
    }
  }
  words["{program}"] = paper().program;
  for (const auto& [slot, word] : words) text = replaced(text, slot, word);
  return text;
}

}  // namespace

Arguments parse(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments{Settings(options_of(command))};
  for (const po::option& word : split_words(command, words)) {
    const std::string text = word.value.empty() ? "true" : word.value[0];
    if (word.position_key >= 0) {
      arguments.operands.push_back(text);
    } else {
      if (!std::ranges::contains(command.passed_through, word.string_key)) check_value(word);
      require(!arguments.repeated.contains(word.string_key) ||
                  std::ranges::contains(command.repeatable, word.string_key),
              "--{} is given twice", word.string_key);
      arguments.set(word.string_key, text);
      arguments.repeated[word.string_key].push_back(text);
    }
  }
  check_operand_count(command, arguments.operands);
  for (const Parameter& option : command.options) {
    require(arguments.given(option) || !is_required(option), "{} needs --{} {}", command.id,
            name_of(option), range_of(option));
  }
  set_thread_count(arguments.given(threads_option) ? arguments[threads_option] : thread_count());
  return arguments;
}

std::string help(const Command& command) {
  const auto defaults = Settings(options_of(command)).texts();
  Rows rows;
  for (const Parameter& option : options_of(command)) {
    const std::string name = name_of(option);
    std::string usage = (name == output_option.name ? "  -o, --" : "  --") + name;
    std::string meaning = help_of(option);
    const auto* count = std::get_if<Count>(&option);
    const bool is_number = count != nullptr || std::holds_alternative<Real>(option);
    if (!std::holds_alternative<Flag>(option)) {
      usage += " " + (is_number ? "N" : range_of(option));
      if (is_number) meaning += "; " + range_of(option);
      if (!defaults.at(name).empty() && (count == nullptr || count->value >= count->least)) {
        meaning += std::format(" (default: {})", defaults.at(name));
      }
    }
    for (const std::string& line : wrapped(meaning, 60))
      rows.push_back({std::exchange(usage, ""), line});
  }
  const std::string about =
      command.summary + (command.details.empty() ? "." : ".\n\n" + filled_in(command.details));
  return std::format("Usage: {} {} {}{}[options]\n\n{}\n\nOptions:\n{}\nExample:\n  {}\n",
                     paper().program, command.id, command.operands,
                     command.operands.empty() ? "" : " ", joined(wrapped(about, 92), "\n"),
                     aligned(rows), joined(split(filled_in(command.example), '\n'), "\n  "));
}

}  // namespace rflab::cli
