#include <fmt/core.h>

#include "cli/commands/line_reader.hpp"
#include "cli/commands/shared_flags.hpp"
#include "cli/driver/interactive.hpp"
#include "cli/driver/version.hpp"
#include "cli/driver/watching.hpp"
#include "vm/providers/providers.hpp"

namespace incan::cli {
namespace {

int repl(const Arguments& arguments, const driver::Console& console) {
  LineReader reader;
  driver::PeriodicWatcher watcher(std::chrono::milliseconds(20), [](const std::vector<vm::TraceFrame>& /*stack*/) {
    return LineReader::was_interrupted() ? std::optional<std::string>("interrupted") : std::nullopt;
  });
  vm::Providers providers(vm::ProviderSetup{});
  driver::InteractiveSession session(input_of(arguments), console,
                                     {.providers = &providers, .watcher = reader.is_terminal() ? &watcher : nullptr});
  driver::InputGatherer gatherer(reader.is_terminal());
  if (reader.is_terminal()) {
    console.print(fmt::format("incan {}. An empty line ends a block, and Ctrl-D the session.\n", driver::kVersion));
  }
  bool all_ran = true;
  while (const std::optional<std::string> line = reader.read(gatherer.is_waiting() ? "... " : ">>> ")) {
    if (LineReader::was_interrupted()) {
      gatherer.take();
      continue;
    }
    for (const std::string& piece : gatherer.add(*line)) all_ran = session.evaluate(piece) && all_ran;
  }
  if (gatherer.is_waiting()) all_ran = session.evaluate(gatherer.take()) && all_ran;
  return all_ran || reader.is_terminal() ? 0 : 1;
}

}  // namespace

Command repl_command() {
  return {
      .name = "repl",
      .summary = "Run declarations, statements and expressions as you type them",
      .examples =
          "  incan repl\n"
          "  echo '[n * n for n in range(5)]' | incan repl\n",
      .flags = {kFeatureFlags},
      .max_operands = 0,
      .perform = repl,
  };
}

}  // namespace incan::cli
