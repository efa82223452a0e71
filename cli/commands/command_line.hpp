#pragma once

#include "cli/commands/command.hpp"

namespace incan::cli {

struct Invocation {
  const Command* command = nullptr;  ///< Null if the line names none.
  Arguments arguments;
};

/// Finds the command that the words name, and checks the rest against its flags. Throws driver::CommandError.
Invocation parse_command_line(std::span<const Command> commands, std::vector<std::string> words);

std::string_view long_name(const Flag& flag);
/// The command's flags, if there is one, and then those of every command.
std::vector<Flag> flags_of(const Command* command);

std::string help_text(std::span<const Command> commands);
std::string help_text(const Command& command);

}  // namespace incan::cli
