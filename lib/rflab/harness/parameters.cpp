#include "rflab/harness/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "rflab/core/error.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/number_text.hpp"

namespace rflab {
namespace {

/// A number within a range. Unlike strtod, from_chars ignores the locale.
double number_within(std::string_view name, std::string_view text, double least, double most) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  require(error == std::errc() && end == digits.end() && !std::isnan(number),
          "{} must be a number from {} to {}{}, not '{}'", name, format_number(least),
          format_number(most), text.contains(',') ? " written without commas" : "", text);
  require(number >= least && number <= most,
          "{} = {} is out of range ({} to {}); the nearest valid value is {}", name, text,
          format_number(least), format_number(most),
          format_number(std::clamp(number, least, most)));
  return number;
}

Settings::Value parsed(const Count& count, std::string_view text) {
  const double number = number_within(count.name, text, count.least, count.most);
  require(number == std::round(number), "{} = {} is not a whole number; the nearest is {}",
          count.name, text, format_number(std::round(number)));
  return static_cast<size_t>(number);
}

Settings::Value parsed(const Real& real, std::string_view text) {
  return number_within(real.name, text, real.least, real.most);
}

Settings::Value parsed(const Flag& flag, std::string_view text) {
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  refuse("{} must be true or false, not '{}'", flag.name, text);
}

Settings::Value parsed(const Choice& choice, std::string_view text) {
  const auto choices = split(choice.choices, '|');
  if (!std::ranges::contains(choices, text)) refuse_unknown(choice.name, text, choices);
  return std::string(text);
}

Settings::Value parsed(const Text& /*parameter*/, std::string_view text) {
  return std::string(text);
}

Settings::Value as_value(auto value) { return value; }
Settings::Value as_value(std::string_view value) { return std::string(value); }

std::string as_text(const auto& value) { return std::format("{}", value); }
std::string as_text(double value) { return format_number(value); }

std::string range(const auto& number) {
  return as_text(number.least) + " to " + as_text(number.most);
}
std::string range(const Flag& /*flag*/) { return "true|false"; }
std::string range(const Choice& choice) { return std::string(choice.choices); }
std::string range(const Text& text) { return std::string(text.placeholder); }

}  // namespace

std::string name_of(const Parameter& parameter) {
  return std::visit([](const auto& typed) { return std::string(typed.name); }, parameter);
}

std::string help_of(const Parameter& parameter) {
  return std::visit([](const auto& typed) { return std::string(typed.help); }, parameter);
}

std::string range_of(const Parameter& parameter) {
  return std::visit([](const auto& typed) { return range(typed); }, parameter);
}

Settings::Settings(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {
  for (const Parameter& parameter : parameters_) {
    values_[name_of(parameter)] =
        std::visit([](const auto& typed) { return as_value(typed.value); }, parameter);
  }
}

void Settings::set(const std::string& name, std::string_view text) {
  const auto found =
      std::ranges::find(parameters_, name, [](const Parameter& known) { return name_of(known); });
  if (found == parameters_.end()) refuse_unknown("parameter", name, keys(values_));
  values_[name] = std::visit([&](const auto& typed) { return parsed(typed, text); }, *found);
  given_.insert(name);
}

bool Settings::given(const Parameter& parameter) const {
  return given_.contains(name_of(parameter));
}

std::map<std::string, std::string> Settings::texts() const {
  std::map<std::string, std::string> result;
  for (const auto& [name, value] : values_) {
    result[name] = std::visit([](const auto& typed) { return as_text(typed); }, value);
  }
  return result;
}

const Settings::Value& Settings::at(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) {
    throw std::logic_error(std::format("the parameter '{}' is read but not declared", name));
  }
  return found->second;
}

}  // namespace rflab
