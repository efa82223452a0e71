#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/modules/module_loader.hpp"

namespace incan::modules {

struct Dependency {
  std::string path;  ///< As written: relative to the project's root.
  bool optional = false;
  bool default_features = true;
  std::vector<std::string> features;
  Span span;  ///< Of its entry in the manifest.
};

/// What the toolchain reads of `loaf.toml`, or of the older `incan.toml`. The paths can be opened as they are: they
/// are absolute or relative to the working directory, as the path that the search started from was.
struct Manifest {
  std::string path;  ///< Empty for a program that has no manifest.
  std::string root;  ///< The manifest's directory, or else the program's. Never empty.
  std::string source_root;
  std::string name;  ///< Empty if not given, as is `version`.
  std::string version;
  std::map<std::string, std::string> scripts;  ///< The entry file of each; `main` is the default.
  /// What each feature turns on: `other`, `dep:name` or `name/feature`.
  std::map<std::string, std::vector<std::string>> features;
  std::map<std::string, Dependency> dependencies;
  bool embed_private = false;  ///< From `[tool.bake]`.
};

/// `--features`, `--no-default-features` and `--all-features`.
struct FeatureFlags {
  std::vector<std::string> features;  ///< Each may be a list with commas.
  bool no_default_features = false;
  bool all_features = false;
};

/// The nearest manifest at or above `start`, a source file or a directory. If there is none, the result has only
/// `root` and `source_root`. Reports a faulty manifest and returns nothing.
std::optional<Manifest> load_manifest(const std::string& start, SourceMap& sources, Diagnostics& diagnostics);

/// The loader's view of the project under these flags. Reports an unknown feature and returns nothing.
std::optional<Project> select_features(const Manifest& manifest, const FeatureFlags& flags, Diagnostics& diagnostics);

}  // namespace incan::modules
