#include "cli/commands/package_flags.hpp"
#include "cli/driver/packages/project_files.hpp"
#include "incnsem/disassembler.hpp"

namespace incan::cli {
namespace {

/// A project counts only if it has no program in source to show.
std::optional<std::string> baked_package(const std::string& path) {
  SourceMap sources;
  Diagnostics ignored;
  auto manifest = incnsem::find_manifest(path);
  if (!manifest || path.ends_with(".incnlib") || !incnsem::find_manifest(path + "/target/lib")) return manifest;
  const auto project = modules::load_manifest(path, sources, ignored);
  return project && driver::main_script(*project) ? std::nullopt : manifest;
}

int inspect_bytecode(const Arguments& arguments, const driver::Console& console) {
  if (const auto manifest = baked_package(input_of(arguments).path)) {
    incnsem::Catalog catalog;
    console.print(incnsem::disassemble(incnsem::link_all(catalog, catalog.add(*manifest).manifest.name).module));
    return 0;
  }
  driver::Session session;
  auto analysis = session.analyse(input_of(arguments));
  if (!analysis) return refuse(session, console);
  const auto linked = session.link(analysis->program, codegen_options_of(arguments));
  if (!linked) return refuse(session, console);
  console.print(incnsem::disassemble(linked->module));
  return 0;
}

}  // namespace

Command inspect_bytecode_command() {
  return {
      .name = "inspect bytecode",
      .operands = "[FILE | PACKAGE]",
      .summary = "Print the bytecode of a program or a baked package",
      .examples = "  incan inspect bytecode hello.incn\n  incan inspect bytecode target/lib\n",
      .flags = {kFeatureFlags, kCodegenFlags},
      .perform = inspect_bytecode,
  };
}

}  // namespace incan::cli
