#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands/command_line.hpp"
#include "cli/driver/ctrl_c.hpp"
#include "cli/driver/environment.hpp"
#include "cli/driver/large_stack.hpp"
#include "cli/driver/version.hpp"
#include "compiler/diagnostics/limit.hpp"
#include "incnsem/package/error.hpp"
#include "receipts/support/files.hpp"

namespace incan::cli {
namespace {

/// The next file to be opened would take the number of a closed stream, and receive its output. What takes the number
/// here is open the wrong way, so that using the stream still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void prepare_process() {
  occupy_closed_streams();
  // A closed pipe or a file size limit then fails the write, so that the command still cleans up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // Only `test -j` has several threads at work, and a second arena would grow by a system call for every few pages.
  mallopt(M_ARENA_MAX, 1);
#endif
}

Colour colour_for(const std::string& choice) {
  if (choice != "auto") return Colour{choice == "always"};
  using driver::environment;
  return Colour{environment("NO_COLOR").empty() && environment("TERM") != "dumb" && isatty(STDERR_FILENO) == 1};
}

int dispatch(std::vector<std::string> words, driver::Console& console) {
  const std::span<const Command> commands = all_commands();
  const Invocation invocation = parse_command_line(commands, std::move(words));
  const Command* command = invocation.command;
  const Arguments& arguments = invocation.arguments;
  console.colour = colour_for(arguments.value("color").value_or("auto"));

  if (arguments.has("help")) {
    console.print(command ? help_text(*command) : help_text(commands));
    return 0;
  }
  if (arguments.has("version") && !arguments.value("version")) {
    console.print(fmt::format("incan {}\n", driver::kVersion));
    return 0;
  }
  if (!command) {
    console.complain(help_text(commands));
    return 1;
  }
  return driver::on_large_stack([&] { return command->perform(arguments, console); });
}

void report(const driver::Console& console, std::string message, std::string hint = {}) {
  Diagnostic diagnostic{.code = Code::Tooling, .message = std::move(message)};
  console.complain(render_text(diagnostic.hint(std::move(hint)), SourceMap(), console.colour));
}

int perform(std::vector<std::string> words) {
  driver::DescriptorWriter out(STDOUT_FILENO, "stdout");
  driver::DescriptorWriter err(STDERR_FILENO, "stderr");
  driver::Console console{out, err};
  try {
    return dispatch(std::move(words), console);
  } catch (const driver::CommandError& error) {
    // A reader such as `head` that has seen enough is nothing to complain of.
    if (!out.is_abandoned()) report(console, error.what(), error.hint());
  } catch (const incnsem::PackageError& error) {
    report(console, error.what(), error.hint);
  } catch (const LimitExceeded& limit) {
    report(console, limit.what(), limit.hint);
  } catch (const FileError& error) {
    report(console, error.what());
  } catch (const std::bad_alloc&) {
    report(console, "out of memory");
  } catch (const std::exception& error) {
    console.complain(fmt::format("internal error: {}\nThis is a fault in incan, not in your program.\n", error.what()));
  }
  return 1;
}

}  // namespace

std::span<const Command> all_commands() {
  // clang-format off
  static const Command commands[] = {
      run_command(),
      check_command(),
      build_command(),
      test_command(),
      repl_command(),
      new_command(),
      init_command(),
      explain_command(),
      vm_run_command(),
      vm_replay_command(),
      vm_prune_command(),
      inspect_backend_selection_command(),
      inspect_evidence_command(),
      inspect_ir_command(),
      inspect_rust_command(),
      inspect_bytecode_command(),
      inspect_representation_command(),
      inspect_oven_command(),
      oven_bake_command(),
      oven_store_inspect_command(),
      oven_store_prune_command(),
      shadow_command(),
      manual_command(),
      completion_command(),
  };
  // clang-format on
  return commands;
}

}  // namespace incan::cli

int main(int argc, char** argv) {
  incan::cli::prepare_process();
  const int status = incan::cli::perform({argv + (argc > 0), argv + argc});
  incan::driver::CtrlC::pass_on();
  return status;
}
