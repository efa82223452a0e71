// An `.incnlib` if the input starts with a brace, and otherwise a `loaf.toml`.
#include "cli/driver/packages/dependencies.hpp"
#include "compiler/diagnostics/render.hpp"
#include "test/fuzz/harness.hpp"

namespace incan::fuzz {
namespace {

constexpr std::string_view kConsumer = "[dependencies]\nfuzzed = { path = \"lib\", features = [\"extra\"] }\n";

void require_round_trip(const std::string& json) {
  std::string written;
  try {
    written = to_json(incnsem::parse_library_manifest(json, "fuzzed.incnlib"));
  } catch (const incnsem::PackageError&) {
    return;
  }
  require(to_json(incnsem::parse_library_manifest(written, "written.incnlib")) == written, "a manifest changed");
}

void run(std::string_view input) {
  const bool is_library = input.starts_with('{');
  const std::string folder = fresh_folder();
  write_file(folder + "/loaf.toml", is_library ? kConsumer : input);
  if (is_library) {
    write_file(folder + "/lib/fuzzed.incnlib", input);
    require_round_trip(std::string(input));
  }
  SourceMap sources;
  Diagnostics diagnostics;
  if (const auto manifest = modules::load_manifest(folder, sources, diagnostics)) {
    auto project = modules::select_features(*manifest, {.all_features = input.size() % 2 == 0}, diagnostics);
    // The paths of a fuzzed project's dependencies could lead anywhere, so they are not followed.
    if (project && is_library) resolve_dependencies(*manifest, *project, driver::Need::Bytecode, sources, diagnostics);
  }
  render_text(diagnostics, sources, Colour::Off);
  render_json(diagnostics, sources);
}

const Registration kRegistration("manifest", {run, mutate_text});

}  // namespace
}  // namespace incan::fuzz
