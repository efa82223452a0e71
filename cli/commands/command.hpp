#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/driver/console.hpp"

namespace incan::cli {

struct Flag {
  std::string_view name;  ///< Without its dashes. "command,c" also gives the short form `-c`.
  /// Empty if it takes no value, a placeholder in capitals if it takes any, or else the legal ones with `|` between.
  std::string_view value;
  std::string_view help;
  bool repeatable = false;
};

/// A command line, parsed and checked against one command.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> flags;
  std::vector<std::string> operands;
  std::vector<std::string> program_arguments;  ///< Those after `--`.

  bool has(std::string_view flag) const { return flags.contains(flag); }
  std::vector<std::string> values(std::string_view flag) const;
  std::optional<std::string> value(std::string_view flag) const;
};

struct Command {
  std::string_view name;      ///< One to three words: "run", "inspect ir".
  std::string_view operands;  ///< As the usage line shows them.
  std::string_view summary;
  std::string_view examples;
  std::vector<std::span<const Flag>> flags;
  size_t max_operands = 1;
  bool takes_program_arguments = false;
  /// Gives the exit status. Throws driver::CommandError or FileError.
  int (*perform)(const Arguments&, const driver::Console&) = nullptr;
};

/// In the order that help lists them.
std::span<const Command> all_commands();

Command run_command();
Command check_command();
Command build_command();
Command explain_command();
Command test_command();
Command repl_command();
Command new_command();
Command init_command();
Command manual_command();
Command completion_command();
Command inspect_backend_selection_command();
Command inspect_evidence_command();
Command vm_replay_command();
Command vm_prune_command();
Command inspect_ir_command();
Command inspect_rust_command();
Command inspect_oven_command();
Command oven_store_inspect_command();
Command oven_store_prune_command();
Command shadow_command();
Command inspect_bytecode_command();
Command inspect_representation_command();
Command oven_bake_command();
Command vm_run_command();

}  // namespace incan::cli
