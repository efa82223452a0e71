#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The `.incnlib` file. docs/package-format.md gives its fields. It names other files only by their digests, so nothing
// in it can point outside the package's folder.
namespace incan::incnsem {

constexpr uint64_t kManifestFormat = 5;

struct PublicItem {
  std::string group;  ///< Its array under `exports`: "functions", "models".
  std::string name;
  std::string identity;
  std::string signature;
};

/// A direct dependency, exactly as it was baked.
struct Pin {
  std::string name;
  std::string version;
  std::string manifest_digest;
  std::vector<std::string> features;  ///< Those of it that this package turns on.
};

struct Representation {
  uint64_t version = 0;
  std::string digest;
};

struct LibraryManifest {
  std::string name;
  std::string version;
  std::vector<PublicItem> items;        ///< For other tools. It is written, and never read back.
  std::vector<std::string> identities;  ///< Of every public declaration, methods included.
  std::string interface;                ///< What a consumer is checked against.
  std::optional<Representation> executable;
  std::string native_digest;  ///< Of the library for the legacy backend. Empty if there is none.
  std::string source_digest;  ///< Of the source that was baked, to tell when it has changed.
  std::map<std::string, std::vector<std::string>> features;  ///< What each turns on.
  std::vector<std::string> baked_features;
  std::vector<Pin> dependencies;
};

/// ASCII letters, digits, `_` and `-`, so that it is safe as a file name and inside an identity.
bool is_package_name(std::string_view name);

std::string to_json(const LibraryManifest& manifest);
/// Throws PackageError for text that is no manifest, or one that this toolchain is too old for.
LibraryManifest parse_library_manifest(const std::string& json, const std::string& path);

}  // namespace incan::incnsem
