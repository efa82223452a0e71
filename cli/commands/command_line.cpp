#include "cli/commands/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <cctype>

namespace incan::cli {
namespace {

namespace po = boost::program_options;
using driver::CommandError;

constexpr Flag kGlobalFlags[] = {
    {"color", "auto|always|never", "colour diagnostics (default: auto, on a terminal unless NO_COLOR is set)"},
    {"help,h", "", "show this help"},
    {"version,V", "", "show the version"},
    {"no-banner"},
};

std::string see_help(const Command* command) {
  return fmt::format("see `incan {}{}--help`", command ? command->name : "", command ? " " : "");
}

/// Removes and gives the first word that is not a global flag or its value.
std::optional<std::string> take_word(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with('-') || (word != words.begin() && word[-1] == "--color")) continue;
    std::string taken = *word;
    words.erase(word);
    return taken;
  }
  return std::nullopt;
}

const Command* take_command(std::span<const Command> commands, std::vector<std::string>& words) {
  auto name = take_word(words);
  if (name == "help") {
    words.emplace_back("--help");
    name = take_word(words);
  }
  if (!name) return nullptr;

  while (true) {
    std::vector<std::string_view> group;
    for (const Command& command : commands) {
      if (command.name.starts_with(*name + ' ')) group.push_back(command.name);
    }
    if (group.empty()) break;
    const auto second = take_word(words);
    const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
    if (!second && std::ranges::any_of(words, asks_for_help)) return nullptr;
    if (!second) {
      throw CommandError(fmt::format("`{}` needs a subcommand", *name),
                         fmt::format("there are `{}`", fmt::join(group, "`, `")));
    }
    *name += ' ' + *second;
  }

  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    if (command.name == *name) return &command;
    names.push_back(command.name);
  }
  const std::string hint =
      name->ends_with(".incn") ? fmt::format("to run it: `incan run {}`", *name) : did_you_mean(*name, names);
  throw CommandError(fmt::format("there is no command `{}`", *name), hint.empty() ? see_help(nullptr) : hint);
}

std::vector<po::option> split_options(const Command* command, const std::vector<Flag>& flags,
                                      const std::vector<std::string>& words) {
  po::options_description description;
  for (const Flag& flag : flags) {
    const std::string name(flag.name);
    if (flag.value.empty()) {
      description.add_options()(name.c_str(), "");
    } else {
      description.add_options()(name.c_str(), po::value<std::string>(), "");
    }
  }
  try {
    // With guessing, a new flag could change what an abbreviation in someone's script means.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string given = error.get_option_name();
    std::vector<std::string> spelled(flags.size());
    std::ranges::transform(flags, spelled.begin(),
                           [](const Flag& flag) { return fmt::format("--{}", long_name(flag)); });
    const std::string hint = did_you_mean(given.substr(0, given.find('=')), {spelled.begin(), spelled.end()});
    throw CommandError(fmt::format("there is no flag `{}`", given), hint.empty() ? see_help(command) : hint);
  } catch (const po::error& error) {
    throw CommandError(error.what(), see_help(command));
  }
}

void check_value(const Flag& flag, const std::string& value) {
  if (std::isupper(static_cast<unsigned char>(flag.value.front()))) return;
  const bool listed = fmt::format("|{}|", flag.value).find('|' + value + '|') != std::string::npos;
  if (listed && value.find('|') == std::string::npos) return;
  throw CommandError(fmt::format("`--{}` takes {}, not `{}`", long_name(flag), flag.value, value));
}

Arguments parse_arguments(const Command* command, const std::vector<std::string>& words) {
  const std::vector<Flag> flags = flags_of(command);
  Arguments arguments;
  for (const po::option& option : split_options(command, flags, words)) {
    const auto flag = std::ranges::find(flags, option.string_key, long_name);
    if (flag == flags.end()) {
      arguments.operands.insert(arguments.operands.end(), option.value.begin(), option.value.end());
      continue;
    }
    auto& values = arguments.flags[option.string_key];
    for (const std::string& value : option.value) {
      check_value(*flag, value);
      values.push_back(value);
    }
    if (values.size() > 1 && !flag->repeatable) {
      throw CommandError(fmt::format("`--{}` is given more than once", option.string_key));
    }
  }
  return arguments;
}

std::string flags_help(const Command* command) {
  std::string text = "\nFlags:\n";
  for (const Flag& flag : flags_of(command)) {
    if (flag.help.empty()) continue;
    const std::string short_form = long_name(flag) == flag.name ? "" : fmt::format("-{},", flag.name.back());
    text +=
        fmt::format("  {:<4}--{:<28}{}\n", short_form, fmt::format("{} {}", long_name(flag), flag.value), flag.help);
  }
  return text;
}

}  // namespace

std::string_view long_name(const Flag& flag) { return flag.name.substr(0, flag.name.find(',')); }

std::vector<Flag> flags_of(const Command* command) {
  std::vector<Flag> flags;
  if (command) {
    for (const auto group : command->flags) flags.insert(flags.end(), group.begin(), group.end());
  }
  for (const Flag& global : kGlobalFlags) {
    // `init --version` gives the project's.
    if (std::ranges::count(flags, long_name(global), long_name) == 0) flags.push_back(global);
  }
  return flags;
}

std::vector<std::string> Arguments::values(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  const auto all = values(flag);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

Invocation parse_command_line(std::span<const Command> commands, std::vector<std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  const std::vector<std::string> rest(separator + (separator != words.end()), words.end());
  words.erase(separator, words.end());

  const Command* command = take_command(commands, words);
  Arguments arguments = parse_arguments(command, words);
  const bool passes_on = command && command->takes_program_arguments;
  auto& destination = passes_on ? arguments.program_arguments : arguments.operands;
  destination.insert(destination.end(), rest.begin(), rest.end());
  if (const size_t limit = command ? command->max_operands : 0; arguments.operands.size() > limit) {
    throw CommandError(fmt::format("unexpected argument `{}`", arguments.operands[limit]),
                       passes_on ? "arguments for the program go after `--`" : see_help(command));
  }
  return {command, std::move(arguments)};
}

std::string help_text(std::span<const Command> commands) {
  std::string text = "A toolchain for the Incan language\n\nUsage: incan COMMAND [FLAGS]\n\nCommands:\n";
  std::string examples;
  for (const Command& command : commands) {
    text += fmt::format("  {:<27}{}\n", command.name, command.summary);
    examples += command.examples.substr(0, command.examples.find('\n') + 1);
  }
  return text + flags_help(nullptr) + "\nExamples:\n" + examples + "\n`incan COMMAND --help` tells more.\n";
}

std::string help_text(const Command& command) {
  return fmt::format("{}\n\nUsage: incan {} [FLAGS] {}\n{}\nExamples:\n{}", command.summary, command.name,
                     command.operands, flags_help(&command), command.examples);
}

}  // namespace incan::cli
