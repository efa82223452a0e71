#pragma once

#include <optional>
#include <vector>

#include "compiler/modules/manifest.hpp"
#include "incnsem/package/catalog.hpp"

namespace incan::driver {

/// What a consumer wants of its dependencies.
enum class Need : uint8_t {
  Bytecode,
  NativeLibrary,  ///< For the legacy backend, which compiles them too.
  /// For `check`. One that is not baked is still an error, but its source gives the interface, so that the
  /// consumer's own faults are found as well.
  Interface,
};

struct Dependencies {
  incnsem::Catalog catalog;
  std::vector<incnsem::Pin> pins;  ///< The direct ones that can be used.
  std::string warnings;            ///< A line for each whose source has changed since it was baked.
};

/// The name and version under which a project is baked.
std::string package_name(const modules::Manifest& manifest);
std::string package_version(const modules::Manifest& manifest);

/// Fills the project's `dependencies` and `packages` from what its dependencies have baked. One that cannot be used is
/// refused where it is imported. A cycle or a clash is reported here, and gives nothing.
std::optional<Dependencies> resolve_dependencies(const modules::Manifest& manifest, modules::Project& project,
                                                 Need need, SourceMap& sources, Diagnostics& diagnostics);

/// The content of the file that holds a library for the legacy backend.
std::string encode_native_library(const modules::Archive& archive);

}  // namespace incan::driver
