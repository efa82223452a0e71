#include <fmt/core.h>

#include "cli/commands/execution_flags.hpp"
#include "cli/commands/package_flags.hpp"
#include "cli/driver/packages/package_run.hpp"

namespace incan::cli {
namespace {

constexpr Flag kVmRunFlags[] = {
    {"entry", "NAME", "call this public function in place of `main`, and print its result"},
    {"arg", "VALUE", "the function's next argument", true},
    {"no-receipt", "", "write no receipt and no evidence"},
};

void name_the_limit(vm::Failure& failure, const Arguments& arguments) {
  using enum vm::Failure::Kind;
  for (const auto& [kind, flag] :
       {std::pair{StepLimit, "max-steps"}, {MemoryLimit, "max-memory"}, {TimeLimit, "timeout"}}) {
    if (failure.kind == kind) failure.message += fmt::format(" (--{} {})", flag, arguments.value(flag).value_or(""));
  }
}

int vm_run(const Arguments& arguments, const driver::Console& console) {
  const auto entry = arguments.value("entry");
  if (!entry && arguments.has("arg")) {
    throw driver::CommandError("`--arg` needs `--entry NAME`", "arguments for `main` go after `--`");
  }
  driver::ExecutionFlags flags = execution_flags_of(arguments, embed::Authority::Mode::Governed);
  flags.options.limits = limits_of(arguments);

  incnsem::Catalog catalog;
  const incnsem::Package& package = catalog.add(manifest_of(arguments));
  const incnsem::Linked linked = entry ? driver::link_call(catalog, package, *entry, arguments.values("arg"))
                                       : incnsem::link_main(catalog, package.manifest.name);
  vm::Outcome outcome = driver::run_package(package, linked, flags, console);
  if (outcome.failure) {
    name_the_limit(*outcome.failure, arguments);
  } else if (entry && !outcome.error && linked.module.entry.result_type != "None") {
    console.print(outcome.result + '\n');
  }
  return conclude(outcome, SourceMap(), console);
}

}  // namespace

Command vm_run_command() {
  return {
      .name = "vm run",
      .operands = "[PACKAGE] [-- ARGS]",
      .summary = "Run a baked package, which can do only what it is allowed to",
      .examples =
          "  incan vm run target/lib\n"
          "  incan vm run shapes.incnlib --entry area --arg 3 --arg 4\n"
          "  incan vm run . --allow host.fs.read:path=data --timeout 5s\n",
      .flags = {kVmRunFlags, kLimitFlags, kAuthorityFlags, kEvidenceFlags},
      .takes_program_arguments = true,
      .perform = vm_run,
  };
}

}  // namespace incan::cli
