#include "incnsem/package/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "incnsem/encoding.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"
#include "receipts/support/versions.hpp"

namespace incan::incnsem {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestChain = 256;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::optional<std::string> manifest_in(const fs::path& folder) {
  std::optional<std::string> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() != ".incnlib" || !is_file(entry->path())) continue;
    if (found) {
      throw PackageError(fmt::format("'{}' holds more than one .incnlib", folder.string()), "give the path of one");
    }
    found = entry->path().lexically_normal();
  }
  return found;
}

/// Only a regular file is opened, since a pipe or a device could block for ever.
std::string read_part(const Package& package, const std::string& name) {
  const std::string path = package.folder + name;
  if (!is_file(path)) throw package.error(fmt::format("is incomplete: '{}' is missing", path));
  try {
    return read_file(path);
  } catch (const FileError& failure) {
    throw package.error(fmt::format("is incomplete: {}", failure.what()));
  }
}

void require_digest(const Package& package, const std::string& name, std::string_view bytes,
                    const std::string& digest) {
  if (sha256_hex(bytes) == digest) return;
  throw package.error(fmt::format("is damaged: '{}{}' does not match its digest", package.folder, name));
}

Package package_of(std::string text, const std::string& path, std::string folder) {
  LibraryManifest manifest = parse_library_manifest(text, path);
  std::string digest = sha256_hex(text);
  return {std::move(manifest), std::move(text), std::move(digest), path, std::move(folder)};
}

void require_supported(const Package& package, uint64_t version) {
  if (version == kRepresentationVersion) return;
  throw ForeignVersion(
      package.error("has an executable representation of " + unsupported_version(version, kRepresentationVersion)),
      version);
}

void check_against_manifest(const Package& package, const SemanticIndex& index) {
  const LibraryManifest& manifest = package.manifest;
  if (index.name != manifest.name || index.version != manifest.version) {
    throw package.error(
        fmt::format("is inconsistent: its semantic file is that of `{}` {}", index.name, index.version));
  }
  if (index.interface_digest != sha256_hex(manifest.interface)) {
    throw package.error("is inconsistent: its semantic file was baked for another interface");
  }
  const std::unordered_set<std::string_view> listed(manifest.identities.begin(), manifest.identities.end());
  for (const IndexEntry& entry : index.declarations) {
    if (listed.contains(entry.identity)) continue;
    throw package.error(
        fmt::format("is inconsistent: its coverage states `{}`, which its manifest lacks", entry.identity));
  }
}

}  // namespace

std::optional<std::string> find_manifest(const std::string& path) {
  if (is_file(path)) return path.ends_with(".incnlib") ? std::optional(path) : std::nullopt;
  auto baked = manifest_in(fs::path(path) / "target/lib");
  return baked ? baked : manifest_in(path);
}

std::string Package::title() const { return fmt::format("package `{}` {}", manifest.name, manifest.version); }

PackageError Package::error(std::string_view predicate) const {
  return PackageError(fmt::format("{} {}", title(), predicate),
                      "bake it again with `incan oven bake`, and copy the whole of its target/lib");
}

std::string Package::read_verified(const std::string& name, const std::string& digest) const {
  std::string bytes = read_part(*this, name);
  require_digest(*this, name, bytes, digest);
  return bytes;
}

const Package& Catalog::add(const std::string& manifest_path) {
  std::string text;
  try {
    text = read_file(manifest_path);
  } catch (const FileError& failure) {
    throw PackageError(failure.what());
  }
  return admit(package_of(std::move(text), manifest_path, manifest_path.substr(0, manifest_path.rfind('/') + 1)),
               consumer_.empty() ? std::vector<std::string>() : std::vector{consumer_});
}

const Package& Catalog::admit(Package package, std::vector<std::string> dependents) {
  const LibraryManifest& manifest = package.manifest;
  for (const std::string& dependent : dependents) package.chain += dependent + " -> ";
  package.chain += manifest.name + ' ' + manifest.version;
  if (std::find(dependents.begin(), dependents.end(), manifest.name) != dependents.end()) {
    throw PackageConflict("packages depend on each other in a cycle: " + package.chain);
  }
  if (dependents.size() > kLongestChain) throw package.error("lies too deep among dependencies");
  if (const Package* other = find(manifest.name)) {
    if (other->manifest_digest == package.manifest_digest) return *other;
    throw PackageConflict(
        fmt::format("one program cannot hold two {} of package `{}`: {}, and {}",
                    other->manifest.version == manifest.version ? "bakes" : "versions", manifest.name, other->chain,
                    package.chain),
        fmt::format("make both chains lead to one `{}`, and bake again the packages that depend on it", manifest.name));
  }

  dependents.push_back(manifest.name);
  for (const Pin& pin : manifest.dependencies) {
    const std::string name = pinned_manifest_name(pin.manifest_digest);
    Package pinned =
        package_of(package.read_verified(name, pin.manifest_digest), package.folder + name, package.folder);
    if (pinned.manifest.name != pin.name || pinned.manifest.version != pin.version) {
      throw package.error(
          fmt::format("is inconsistent: it pins `{}` {}, but holds {}", pin.name, pin.version, pinned.title()));
    }
    admit(std::move(pinned), dependents);
  }
  return packages_.emplace_back(std::move(package));
}

const Package* Catalog::find(std::string_view name) const {
  const auto found =
      std::find_if(packages_.begin(), packages_.end(), [&](const Package& each) { return each.manifest.name == name; });
  return found == packages_.end() ? nullptr : &*found;
}

const SemanticFile& Catalog::semantic(const Package& package) {
  if (const auto found = files_.find(&package); found != files_.end()) return found->second;
  const std::optional<Representation>& selected = package.manifest.executable;
  if (!selected) throw package.error("publishes no executable representation");
  require_supported(package, selected->version);
  const std::string name = semantic_file_name(selected->digest);
  std::string bytes = read_part(package, name);
  if (const auto version = leading_version(bytes)) require_supported(package, *version);
  bytes_verified_ += bytes.size();
  require_digest(package, name, bytes, selected->digest);
  try {
    SemanticFile file(std::move(bytes));
    check_against_manifest(package, file.index());
    return files_.emplace(&package, std::move(file)).first->second;
  } catch (const DecodeError& failure) {
    throw package.error(fmt::format("has a malformed index: {}", failure.what()));
  }
}

}  // namespace incan::incnsem
