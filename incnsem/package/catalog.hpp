#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "incnsem/package/error.hpp"
#include "incnsem/package/library_manifest.hpp"
#include "incnsem/package/semantic_file.hpp"

namespace incan::incnsem {

// Where a package's files lie, from the folder of its manifest.
inline std::string semantic_file_name(const std::string& digest) { return "semantic/" + digest + ".incnsem"; }
inline std::string native_file_name(const std::string& digest) { return "native/" + digest + ".incnir"; }
inline std::string pinned_manifest_name(const std::string& digest) { return "deps/" + digest + ".incnlib"; }

/// The `.incnlib` that `path` is or holds, itself or under `target/lib`. Nothing if there is none. Throws PackageError
/// if there are several.
std::optional<std::string> find_manifest(const std::string& path);

struct Package {
  LibraryManifest manifest;
  std::string manifest_text;
  std::string manifest_digest;
  std::string path;    ///< Of the manifest.
  std::string folder;  ///< Ends with a slash, or is empty.
  std::string chain;   ///< How it was first reached: `app -> left -> base 1.0.0`.

  /// "package `shapes` 1.2.0"
  std::string title() const;
  /// A refusal that starts with the title, and suggests a new bake.
  PackageError error(std::string_view predicate) const;
  /// The content of one of its files, given that the digest is right. Throws PackageError.
  std::string read_verified(const std::string& name, const std::string& digest) const;
};

/// The packages of one program, each name once.
class Catalog {
 public:
  /// `consumer` names the project that is being built, if one is.
  explicit Catalog(std::string consumer = {}) : consumer_(std::move(consumer)) {}

  /// Reads a manifest and those that it pins, but no semantic file. Throws PackageError or PackageConflict.
  const Package& add(const std::string& manifest_path);
  const Package* find(std::string_view name) const;
  /// Each after those that it depends on.
  const std::deque<Package>& packages() const { return packages_; }

  /// Checks version, digest, identity and coverage at the first call. Throws PackageError.
  const SemanticFile& semantic(const Package& package);
  /// How many bytes of semantic files were hashed.
  uint64_t bytes_verified() const { return bytes_verified_; }

 private:
  const Package& admit(Package package, std::vector<std::string> dependents);

  std::string consumer_;
  std::deque<Package> packages_;
  std::map<const Package*, SemanticFile> files_;
  uint64_t bytes_verified_ = 0;
};

}  // namespace incan::incnsem
