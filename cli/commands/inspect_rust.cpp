#include <fmt/core.h>

#include "cli/commands/shared_flags.hpp"
#include "compiler/rust/emitter.hpp"
#include "compiler/rust/runtime.hpp"

namespace incan::cli {
namespace {

constexpr Flag kInspectRustFlags[] = {{"runtime", "", "also print the files of the runtime that it links"}};

int inspect_rust(const Arguments& arguments, const driver::Console& console) {
  driver::Session session;
  driver::Input input = input_of(arguments);
  input.native = true;
  auto analysis = session.analyse_runnable(input);
  if (!analysis) return refuse(session, console);
  const auto root = rust::emit(std::move(analysis->program), session.sources(), session.diagnostics());
  if (!root) return refuse(session, console);
  console.print(*root);
  if (!arguments.has("runtime")) return 0;
  for (const auto& [path, text] : rust::runtime_files()) {
    console.print(fmt::format("\n// ==> {}/{} <==\n{}", rust::kRuntimeCrate, path, text));
  }
  return 0;
}

}  // namespace

Command inspect_rust_command() {
  return {
      .name = "inspect rust",
      .operands = "[FILE]",
      .summary = "Print the Rust that the legacy backend emits for a program",
      .examples =
          "  incan inspect rust hello.incn\n"
          "  incan inspect rust hello.incn --runtime\n",
      .flags = {kInspectRustFlags, kFeatureFlags},
      .perform = inspect_rust,
  };
}

}  // namespace incan::cli
