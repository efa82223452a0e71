#include "compiler/modules/module_loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "compiler/modules/test_declarations.hpp"
#include "compiler/stdlib/embedded.hpp"
#include "compiler/syntax/parser.hpp"
#include "incnsem/string_rules.hpp"
#include "receipts/support/files.hpp"

namespace incan::modules {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileEndings[] = {".incn",      ".incan",         "/mod.incn",
                                             "/mod.incan", "/__init__.incn", "/__init__.incan"};

std::string join(std::span<const ast::Name> segments, char separator) {
  std::string joined;
  for (const ast::Name& segment : segments) {
    if (!joined.empty()) joined += separator;
    joined += segment.text;
  }
  return joined;
}

/// One name for a file, however it was reached.
std::string location_of(const std::string& path) {
  std::error_code error;
  const fs::path location = fs::canonical(path, error);
  return error ? path : location.string();
}

std::string directory_of(const std::string& path) {
  const fs::path directory = fs::path(path).parent_path();
  return directory.empty() ? "." : directory.string();
}

/// The file that an import of `stem` means.
std::optional<std::string> file_for(const std::string& stem) {
  for (const std::string_view ending : kFileEndings) {
    std::string path = stem + std::string(ending);
    if (std::error_code error; fs::is_regular_file(path, error)) return path;
  }
  return std::nullopt;
}

bool is_internal(std::string_view standard_name) {
  return standard_name == "core" || standard_name.starts_with("core.");
}

/// Moves one kind of declaration out of the active blocks. Keeps source order, in which statics are initialised.
template <class T>
void merge(ast::Declarations& into, std::span<ast::Gated> active, std::vector<T> ast::Declarations::*kind) {
  for (ast::Gated& gated : active) std::ranges::move(gated.declarations.*kind, std::back_inserter(into.*kind));
  std::ranges::stable_sort(into.*kind, {}, [](const T& item) {
    if constexpr (std::derived_from<T, ast::Declaration>) {
      return item.name.span.start;
    } else {
      return item.span.start;
    }
  });
}

std::map<std::string_view, std::vector<std::string>> gates_of(const ast::Module& module) {
  std::map<std::string_view, std::vector<std::string>> gates;
  for (const ast::Gated& gated : module.gated) {
    const auto note = [&](const auto& declarations) {
      for (const ast::Declaration& declaration : declarations) {
        if (declaration.is_public) gates[declaration.name.text] = gated.features;
      }
    };
    note(gated.declarations.functions);
    note(gated.declarations.types);
    note(gated.declarations.globals);
    note(gated.declarations.aliases);
    for (const ast::Import& import : gated.declarations.imports) {
      for (const ast::ImportItem& item : import.items) {
        if (import.is_public) gates[item.bound.text] = gated.features;
      }
    }
  }
  return gates;
}

void activate_features(ast::Module& module, const std::set<std::string>& features) {
  const auto first_active =
      std::stable_partition(module.gated.begin(), module.gated.end(), [&](const ast::Gated& gated) {
        return std::ranges::any_of(gated.features,
                                   [&](const std::string& feature) { return !features.contains(feature); });
      });
  const std::span<ast::Gated> active(first_active, module.gated.end());
  if (active.empty()) return;
  merge(module.declarations, active, &ast::Declarations::imports);
  merge(module.declarations, active, &ast::Declarations::functions);
  merge(module.declarations, active, &ast::Declarations::types);
  merge(module.declarations, active, &ast::Declarations::globals);
  merge(module.declarations, active, &ast::Declarations::aliases);
  merge(module.declarations, active, &ast::Declarations::unsupported);
  module.gated.erase(first_active, module.gated.end());
}

fs::path relative_to(const std::string& root, const std::string& path) {
  return fs::absolute(path).lexically_normal().lexically_relative(fs::absolute(root).lexically_normal());
}

/// Scripts and tests that lie outside the project's sources are not a library, and so re-export nothing.
void refuse_outside_reexports(const Module& module, const std::string& source_root, Diagnostics& diagnostics) {
  for (const ast::Import& import : module.syntax.declarations.imports) {
    if (!import.is_public || module.standard) continue;
    const fs::path way = relative_to(source_root, module.directory);
    const fs::path whole = fs::absolute(module.directory).lexically_normal();
    if (way.empty() || *way.begin() != ".." || std::count(whole.begin(), whole.end(), "src") > 0) return;
    diagnostics.report(Code::Syntax, import.span, "`pub from` is allowed only in the project's sources, under src/")
        .hint("remove `pub`, or move this module");
  }
}

}  // namespace

ModuleLoader::ModuleLoader(SourceMap& sources, Diagnostics& diagnostics, Project project)
    : sources_(sources), diagnostics_(diagnostics), project_(std::move(project)) {}

ModuleId ModuleLoader::add_entry(std::string path, std::string text) {
  if (project_.source_root.empty()) project_.source_root = directory_of(path);
  names_.insert("main");
  const std::string location = location_of(path);
  return by_location_[location] = add("main", {std::move(path), std::move(text)});
}

ModuleId ModuleLoader::add_input(std::string path, std::string text, ModuleId previous) {
  if (project_.source_root.empty()) project_.source_root = ".";
  const FileId file = sources_.add({path, std::move(text)});
  syntax::ParsedFile parsed = syntax::parse(sources_, file, diagnostics_, syntax::TopLevelStatements::Allowed);
  return modules_.add({.path = std::move(path),
                       .directory = ".",
                       .file = file,
                       .has_syntax_errors = parsed.has_syntax_errors,
                       .syntax = std::move(parsed.module),
                       .interactive = true,
                       .previous_input = previous,
                       .statements = std::move(parsed.statements)});
}

void ModuleLoader::prepare_for_tests(const std::map<std::string, std::string>& harnesses) {
  testing_ = true;
  for (const auto& [path, text] : harnesses) harnesses_[location_of(path)] = text;
}

ModuleId ModuleLoader::resolve(ModuleId importer, const ast::Import& import, std::span<const ast::Name> segments) {
  if (segments.empty()) return {};
  const Module& from = modules_[importer];
  if (import.root == ast::ImportRoot::Nearby && segments[0].text == "std") {
    const std::string name = join(segments.subspan(1), '.');
    const bool has_tests = testing_ || !from.markers.empty();
    const bool may_use_internals = from.standard || (has_tests && name == "core.fixtures");
    return is_internal(name) && !may_use_internals ? ModuleId() : standard(name);
  }
  if (from.standard) return {};
  switch (import.root) {
    case ast::ImportRoot::Nearby: {
      // In db/config.incn, `config` means the root's module of that name, if there is one.
      const ModuleId beside = load_below(from.directory, segments);
      if (beside && beside != importer) return beside;
      const ModuleId in_root = load_below(project_.source_root, segments);
      return in_root ? in_root : beside;
    }
    case ast::ImportRoot::Parent: {
      std::string directory = from.directory;
      for (uint32_t level = 0; level < import.climb; ++level) directory += "/..";
      return load_below(directory, segments);
    }
    case ast::ImportRoot::Crate: return load_below(project_.source_root, segments);
    default: return {};
  }
}

ModuleId ModuleLoader::standard(std::string_view name) {
  const std::string location = name.empty() ? "std" : "std." + std::string(name);
  if (const auto known = by_location_.find("<" + location + ">"); known != by_location_.end()) return known->second;

  const auto embedded = stdlib::embedded_modules();
  const std::string path = incnsem::replace(location, ".", "::");
  const std::string folder = std::string(name) + '.';
  ModuleId id;
  if (const auto found = std::ranges::find(embedded, name, &stdlib::EmbeddedModule::name); found != embedded.end()) {
    id = add(path, {incnsem::replace(location, ".", "/") + ".incn", std::string(found->text), true});
  } else if (name.empty() || std::ranges::any_of(embedded, [&](const auto& m) { return m.name.starts_with(folder); })) {
    id = modules_.add({.path = path, .standard = true});
  } else if (constexpr std::string_view kPrelude = ".prelude"; name.ends_with(kPrelude)) {
    id = standard(name.substr(0, name.size() - kPrelude.size()));
  }
  return by_location_["<" + location + ">"] = id;
}

ModuleId ModuleLoader::standard_child(ModuleId parent, std::string_view name) {
  if (!modules_[parent].standard) return {};
  std::string child = incnsem::replace(modules_[parent].path, "::", ".") + "." + std::string(name);
  child.erase(0, std::string_view("std.").size());
  return is_internal(child) ? ModuleId() : standard(child);
}

ModuleId ModuleLoader::add(std::string name, SourceFile file) {
  const bool includes_tests = testing_ && name == "main";
  if (testing_ && !file.standard) file.text += harnesses_[location_of(file.path)];
  const FileId id = sources_.add(std::move(file));
  syntax::ParsedFile parsed = syntax::parse(sources_, id, diagnostics_);
  auto gates = gates_of(parsed.module);
  activate_features(parsed.module, project_.features);
  const ModuleId module = modules_.add({.path = std::move(name),
                                        .directory = directory_of(sources_[id].path),
                                        .file = id,
                                        .standard = sources_[id].standard,
                                        .has_syntax_errors = parsed.has_syntax_errors,
                                        .syntax = std::move(parsed.module),
                                        .gates = std::move(gates)});
  if (includes_tests) include_inline_tests(modules_[module].syntax);
  if (!modules_[module].standard) set_markers_aside(modules_[module]);
  refuse_outside_reexports(modules_[module], project_.source_root, diagnostics_);
  return module;
}

ModuleId ModuleLoader::load_below(const std::string& directory, std::span<const ast::Name> segments) {
  const std::string stem = (fs::path(directory) / join(segments, '/')).lexically_normal().string();
  const auto path = file_for(stem);
  return path ? load(*path, stem, segments.front().span.to(segments.back().span)) : ModuleId();
}

ModuleId ModuleLoader::add_library_file(const std::string& path) {
  const fs::path bare = fs::path(path).replace_extension();
  const bool names_folder = bare.filename() == "mod" || bare.filename() == "__init__";
  const std::string stem = names_folder ? bare.parent_path() : bare;
  if (const auto meant = file_for(stem); meant && *meant != path) {
    diagnostics_.report(Code::Import, {}, fmt::format("'{}' and '{}' are the same module", *meant, path))
        .hint("imports reach only the first; merge them, or rename one");
  }
  return load(path, stem, {});
}

ModuleId ModuleLoader::load(const std::string& path, const std::string& stem, Span asked_at) {
  ModuleId& id = by_location_[location_of(path)];
  if (id) return id;
  try {
    id = add(name_for(stem), {path, read_file(path)});
  } catch (const FileError& error) {
    diagnostics_.report(Code::Import, asked_at, error.what());
    id = add(name_for(stem), {path, ""});
    modules_[id].has_syntax_errors = true;
  }
  return id;
}

/// The way to `stem` from the source root, so that a module's name does not depend on where the project lies.
std::string ModuleLoader::name_for(const std::string& stem) {
  std::string name;
  for (const fs::path& part : relative_to(project_.source_root, stem)) {
    name += (name.empty() ? "" : "::") + (part == ".." ? "super" : part.string());
  }
  if (!project_.package.empty()) name = "pub::" + project_.package + (name == "lib" ? "" : "::" + name);
  // The entry is `main` whatever its file is called, and `std` is taken too.
  while (name == "std" || name.starts_with("std::") || !names_.insert(name).second) name.insert(0, "crate::");
  return name;
}

}  // namespace incan::modules
