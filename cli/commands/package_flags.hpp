#pragma once

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/packages/bake.hpp"
#include "incnsem/package/catalog.hpp"

// What the commands that make or take a package share.
namespace incan::cli {

inline constexpr Flag kEmbedFlags[] = {
    {"embed-private", "", "ship the private code that public declarations need, as anonymous fragments"},
};

/// The `.incnlib` of the package that the first operand names: a project, a baked folder or that file.
inline std::string manifest_of(const Arguments& arguments) {
  const std::string path = input_of(arguments).path;
  if (auto manifest = incnsem::find_manifest(path)) return *manifest;
  throw driver::CommandError("there is no baked package at '" + path + "'",
                             "give a project after `incan oven bake`, its target/lib folder, or an .incnlib file");
}

/// Bakes the project at `path`, and shows its errors and warnings.
inline std::optional<driver::Baked> bake_project(const std::string& path, const Arguments& arguments,
                                                 const driver::Console& console,
                                                 const driver::Companions& companions = {}) {
  SourceMap sources;
  Diagnostics diagnostics;
  auto baked =
      driver::bake({path, input_of(arguments).features, codegen_options_of(arguments), arguments.has("embed-private")},
                   sources, diagnostics, companions);
  console.complain(render_text(diagnostics, sources, console.colour) + (baked ? baked->warnings : ""));
  return baked;
}

}  // namespace incan::cli
