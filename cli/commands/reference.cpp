// The manual page and the shell completion, both written from the table of commands so that they cannot go stale.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "cli/commands/command_line.hpp"
#include "cli/driver/version.hpp"

namespace incan::cli {
namespace {

std::string roff(std::string_view text) {
  const std::map<char, std::string_view> special = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'\n', "\n\\&"}};
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += special.contains(c) ? special.at(c) : std::string_view(&c, 1);
  }
  return escaped;
}

std::string roff_flags(std::span<const Flag> flags) {
  std::string text;
  for (const Flag& flag : flags) {
    if (flag.help.empty()) continue;
    const std::string short_form = long_name(flag) == flag.name ? "" : fmt::format("-{}, ", flag.name.back());
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::format("{}--{}", short_form, long_name(flag))),
                        roff(flag.value), roff(flag.help));
  }
  return text;
}

constexpr std::string_view kManualEnding = R"(.SH ENVIRONMENT
.TP
.B INCAN_HOME
Where built plans and the history of \fBincan repl\fR are kept (default: ~/.incan).
.TP
.B NO_COLOR
Turns colour off, unless \fB\-\-color always\fR is given.
.SH EXIT STATUS
0 on success and 1 on any error. \fBincan run\fR exits with 101 when the program fails.
)";

int print_manual(const Arguments& /*arguments*/, const driver::Console& console) {
  std::string text = fmt::format(
      ".TH INCAN 1 \"\" \"incan {}\"\n.SH NAME\nincan \\- a toolchain for the Incan language\n"
      ".SH SYNOPSIS\n.B incan\n.I COMMAND\n[\\fIFLAGS\\fR]\n.SH FLAGS OF EVERY COMMAND\n{}.SH COMMANDS\n",
      driver::kVersion, roff_flags(flags_of(nullptr)));
  for (const Command& command : all_commands()) {
    text += fmt::format(".SS {}\n{}.\n", roff(fmt::format("incan {} {}", command.name, command.operands)),
                        roff(command.summary));
    for (const auto group : command.flags) text += roff_flags(group);
    text += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.examples.substr(0, command.examples.size() - 1)));
  }
  console.print(text.append(kManualEnding));
  return 0;
}

constexpr std::string_view kCompletion =
    R"(# Bash completion for incan. Where it offers nothing, bash offers file names.
_incan() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command='' words='' word
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD - 1}}"; do
    [[ $word == -* || $word =~ ^(auto|always|never)$ && -z $command ]] || command+="$word "
  done
  case "$command:$previous:$current" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _incan incan
)";

std::string completion_cases(const Command* command) {
  const std::string prefix = command != nullptr ? fmt::format("'{} '", command->name) : "";
  std::string cases;
  std::string names;
  for (const Flag& flag : flags_of(command)) {
    if (flag.help.empty()) continue;
    names += fmt::format("--{} ", long_name(flag));
    if (flag.value.empty() || std::isupper(static_cast<unsigned char>(flag.value.front())) != 0) continue;
    std::string values(flag.value);
    std::ranges::replace(values, '|', ' ');
    cases += fmt::format("    {}*:--{}:*) words='{}' ;;\n", prefix, long_name(flag), values);
  }
  return cases + fmt::format("    {}*:*:-*) words='{}' ;;\n", prefix, names);
}

int print_completion(const Arguments& /*arguments*/, const driver::Console& console) {
  std::string cases;
  // The words that may follow each incomplete command.
  std::map<std::string, std::string> next_words;
  for (const Command& command : all_commands()) {
    cases += completion_cases(&command);
    for (size_t start = 0; start < command.name.size();) {
      const size_t end = std::min(command.name.find(' ', start), command.name.size());
      next_words[std::string(command.name.substr(0, start))]
          .append(command.name.substr(start, end - start))
          .append(" ");
      start = end + 1;
    }
  }
  cases += completion_cases(nullptr);
  for (const auto& [typed, words] : next_words) cases += fmt::format("    '{}':*) words='{}' ;;\n", typed, words);
  console.print(fmt::format(kCompletion, cases));
  return 0;
}

}  // namespace

Command manual_command() {
  return {
      .name = "manual",
      .summary = "Print the manual page, in roff",
      .examples = "  incan manual | man -l -\n",
      .max_operands = 0,
      .perform = print_manual,
  };
}

Command completion_command() {
  return {
      .name = "completion",
      .summary = "Print a script that makes bash complete commands and flags",
      .examples = "  source <(incan completion)\n",
      .max_operands = 0,
      .perform = print_completion,
  };
}

}  // namespace incan::cli
