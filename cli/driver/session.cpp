#include "cli/driver/session.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>
#include <tuple>

#include "cli/driver/packages/project_files.hpp"
#include "cli/driver/snippet.hpp"
#include "compiler/check/checker.hpp"
#include "compiler/mono/monomorphize.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

struct FrontEnd {
  FrontEnd(SourceMap& sources, Diagnostics& diagnostics, const modules::Project& project)
      : loader(sources, diagnostics, project) {}

  modules::ModuleLoader loader;
  std::unique_ptr<sem::Library> library;
};

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::set<std::string> all_entries(const modules::Manifest& manifest) {
  std::set<std::string> entries;
  for (const auto& [name, path] : manifest.scripts) entries.insert(path);
  for (const auto& path : {main_script(manifest), library_root(manifest)}) {
    if (path) entries.insert(*path);
  }
  return entries;
}

void report_no_entry(const Input& input, const modules::Manifest& manifest, Diagnostics& diagnostics) {
  diagnostics
      .report(Code::Tooling, {},
              manifest.path.empty() ? fmt::format("there is no loaf.toml or main.incn in '{}'", input.path)
                                    : fmt::format("'{}' names no `main` script", manifest.path))
      .hint("give the path of a source file, or set `main = \"src/main.incn\"` under [project.scripts] in loaf.toml");
}

std::optional<EntryFault> entry_fault_of(const sem::Program& program, const std::string& path) {
  if (!program.main) return EntryFault{fmt::format("'{}' has no `main` function", path)};
  const sem::Function& main = program.functions[program.main];
  if (!main.parameters.empty()) return EntryFault{"`main` must take no arguments", main.span};
  if (!main.type_params.empty()) return EntryFault{"`main` must have no type parameters", main.span};
  return std::nullopt;
}

std::vector<std::string> packages_of(const sem::Program& program) {
  constexpr std::string_view kPrefix = "pub::";
  std::set<std::string> names;
  for (const sem::Module& module : program.modules) {
    if (!module.path.starts_with(kPrefix)) continue;
    names.insert(module.path.substr(kPrefix.size(), module.path.find("::", kPrefix.size()) - kPrefix.size()));
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::optional<Analysis> Session::analyse(const Input& input) {
  const auto workspace = open(input, input.native ? Need::NativeLibrary : Need::Bytecode);
  if (!workspace) return std::nullopt;
  if (input.text) return analyse_text(*workspace, input.path, *input.text, diagnostics_);
  if (input.load_entry) return analyse_text(*workspace, {}, {}, diagnostics_);
  if (input.code) return analyse_text(*workspace, "<code>", complete_snippet(*input.code), diagnostics_);
  const auto path = is_folder(input.path) ? main_script(workspace->manifest) : input.path;
  if (path) return analyse_file(*workspace, *path, diagnostics_);
  report_no_entry(input, workspace->manifest, diagnostics_);
  return std::nullopt;
}

std::optional<Analysis> Session::analyse_runnable(const Input& input) {
  auto analysis = analyse(input);
  if (!analysis || !analysis->entry_fault) return analysis;
  diagnostics_.report(Code::Tooling, analysis->entry_fault->span, analysis->entry_fault->message)
      .hint("a program starts at `def main() -> None:`");
  return std::nullopt;
}

void Session::check(const Input& input) {
  const auto workspace = open(input, Need::Interface);
  if (!workspace) return;
  const auto entries = is_folder(input.path) ? all_entries(workspace->manifest) : std::set{input.path};
  if (entries.empty()) report_no_entry(input, workspace->manifest, diagnostics_);

  // Each entry is a program of its own, but a fault in a module that several import is reported once.
  std::set<std::tuple<fs::path, uint32_t, std::string>> reported;
  for (const std::string& entry : entries) {
    Diagnostics found;
    analyse_file(*workspace, entry, found);
    for (const Diagnostic& diagnostic : found.sorted()) {
      const fs::path file = diagnostic.span.file ? sources_[diagnostic.span.file].path : "";
      if (reported.emplace(file.lexically_normal(), diagnostic.span.start, diagnostic.message).second) {
        diagnostics_.report(diagnostic.code, diagnostic.span, {}) = diagnostic;
      }
    }
  }
}

std::optional<incnsem::Linked> Session::link(ir::Program& program, CodegenOptions options) {
  incnsem::Module module = generate_unlinked(program, sources_, options);
  if (imported_packages_.empty()) return incnsem::Linked{std::move(module)};
  try {
    return incnsem::link(std::move(module), packages_, imported_packages_);
  } catch (const incnsem::PackageError& error) {
    Span span;
    for (size_t index = 0; index < sources_.size(); ++index) {
      if (sources_[FileId(index)].path == error.file) span = {FileId(index), error.location.start, error.location.end};
    }
    diagnostics_.report(Code::Unsupported, span, error.what()).hint(error.hint);
    return std::nullopt;
  }
}

std::optional<Session::Workspace> Session::open(const Input& input, Need need) {
  auto manifest = modules::load_manifest(input.path, sources_, diagnostics_);
  if (!manifest) return std::nullopt;
  auto project = modules::select_features(*manifest, input.features, diagnostics_);
  if (!project) return std::nullopt;
  auto dependencies = resolve_dependencies(*manifest, *project, need, sources_, diagnostics_);
  if (!dependencies) return std::nullopt;
  packages_ = std::move(dependencies->catalog);
  stale_packages_ = std::move(dependencies->warnings);
  return Workspace{std::move(*manifest), std::move(*project), &input};
}

std::optional<Analysis> Session::analyse_file(const Workspace& workspace, const std::string& path,
                                              Diagnostics& diagnostics) {
  std::string text;
  try {
    text = read_file(path);
  } catch (const FileError& error) {
    diagnostics.report(Code::Tooling, {}, error.what());
    return std::nullopt;
  }
  return analyse_text(workspace, path, std::move(text), diagnostics);
}

std::optional<Analysis> Session::analyse_text(const Workspace& workspace, std::string path, std::string text,
                                              Diagnostics& diagnostics) {
  const auto front_end = std::make_shared<FrontEnd>(sources_, diagnostics, workspace.project);
  auto& [loader, library] = *front_end;
  const modules::ModuleId entry = workspace.input->load_entry ? workspace.input->load_entry(loader)
                                                              : loader.add_entry(std::move(path), std::move(text));
  library = check::check_program(loader, entry, diagnostics);
  if (diagnostics.error_count() > 0) return std::nullopt;
  if (workspace.input->on_checked) workspace.input->on_checked(library->program());

  imported_packages_ = packages_of(library->program());
  const FileId file = loader[entry].file;
  auto entry_fault = entry_fault_of(library->program(), sources_[file].path);
  if (entry_fault) library->program().main = {};
  library->program().has_hosts = !workspace.input->native;
  if (workspace.input->choose_roots) workspace.input->choose_roots(library->program());
  auto program = mono::monomorphize(*library, diagnostics);
  if (!program || diagnostics.error_count() > 0) return std::nullopt;
  return Analysis{std::move(*program),        file,
                  workspace.manifest.root,    std::move(entry_fault),
                  workspace.manifest.name,    workspace.manifest.version,
                  workspace.project.features, front_end};
}

}  // namespace incan::driver
