#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/driver/codegen.hpp"
#include "compiler/modules/manifest.hpp"
#include "compiler/publish/publish.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {

struct BakeRequest {
  std::string path = ".";  ///< Of anything in the project.
  modules::FeatureFlags features;
  CodegenOptions codegen;
  bool embed_private = false;  ///< The project's manifest can also ask for it.
};

struct Baked {
  std::string project_root;
  std::string name;
  std::string version;
  std::vector<std::string> features;
  std::string entry_file;  ///< The library's root, or else the `main` script.
  std::set<std::string> source_files;
  std::string manifest_path;
  std::string content_digest;
  std::string manifest_digest;
  std::string source_digest;
  std::string warnings;  ///< About dependencies whose bake is older than their source.
  bool has_main = false;
  bool reused = false;  ///< Whether the very same output was there already.
  std::vector<publish::Declaration> declarations;
};

/// Stages the files that are published with a package. If it throws, the earlier package stays.
using Companions = std::function<std::vector<StagedFile>(const Baked&)>;

/// Publishes the project under `target/lib`. Nothing if an error was reported. Throws FileError or PackageError.
std::optional<Baked> bake(const BakeRequest& request, SourceMap& sources, Diagnostics& diagnostics,
                          const Companions& companions = {});

/// What was published, what was left uncovered and why, and the remedy.
std::string describe(const Baked& baked);

}  // namespace incan::driver
