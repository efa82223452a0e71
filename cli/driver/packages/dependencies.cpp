#include "cli/driver/packages/dependencies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/driver/packages/project_files.hpp"
#include "compiler/publish/publish.hpp"
#include "incnsem/encoding.hpp"
#include "incnsem/wire.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/versions.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using incnsem::PackageError;
using modules::Dependency;
using modules::Manifest;
using FeatureTable = std::map<std::string, std::vector<std::string>>;

constexpr uint32_t kNativeLibraryVersion = 1;

std::string folder_of(const Manifest& consumer, const Dependency& dependency) {
  return (fs::path(consumer.root) / dependency.path).lexically_normal();
}

/// Nothing if only the baked package is there.
std::optional<Manifest> source_project(const std::string& folder, SourceMap& sources) {
  std::error_code error;
  if (!fs::exists(fs::path(folder) / "loaf.toml", error) && !fs::exists(fs::path(folder) / "incan.toml", error)) {
    return std::nullopt;
  }
  Diagnostics ignored;
  return modules::load_manifest(folder, sources, ignored);
}

/// Projects in a cycle can never be baked, so it shows only in their source.
class CycleSearch {
 public:
  explicit CycleSearch(SourceMap& sources) : sources_(sources) {}

  /// Whether there is one; `chain` then ends where it closes.
  bool finds_one(const Manifest& project) {
    std::error_code ignored;
    chain.push_back(package_name(project));
    const auto [state, is_new] = is_open_.try_emplace(fs::weakly_canonical(fs::absolute(project.root), ignored), true);
    if (!is_new && state->second) return true;
    for (const auto& [name, dependency] : project.dependencies) {
      const auto next = is_new ? source_project(folder_of(project, dependency), sources_) : std::nullopt;
      if (next && finds_one(*next)) return true;
    }
    state->second = false;
    chain.pop_back();
    return false;
  }

  std::vector<std::string> chain;

 private:
  SourceMap& sources_;
  std::map<fs::path, bool> is_open_;
};

/// What the consumer asks of a dependency. Nothing if it is optional, and no active feature turns it on.
std::optional<std::vector<std::string>> requested_features(const Manifest& consumer, const modules::Project& project,
                                                           const std::string& name) {
  const Dependency& dependency = consumer.dependencies.at(name);
  bool active = !dependency.optional;
  std::vector<std::string> features = dependency.features;
  for (const std::string& feature : project.features) {
    for (const std::string& member : consumer.features.at(feature)) {
      const bool names_feature = member.starts_with(name + '/');
      if (names_feature) features.push_back(member.substr(name.size() + 1));
      active |= names_feature || member == "dep:" + name;
    }
  }
  return active ? std::optional(std::move(features)) : std::nullopt;
}

std::set<std::string> with_implied(const FeatureTable& table, std::vector<std::string> pending) {
  std::set<std::string> features;
  while (!pending.empty()) {
    const auto feature = table.find(pending.back());
    pending.pop_back();
    if (feature == table.end() || !features.insert(feature->first).second) continue;
    pending.insert(pending.end(), feature->second.begin(), feature->second.end());
  }
  return features;
}

std::set<std::string> select_baked_features(const incnsem::Package& package, const Dependency& dependency,
                                            std::vector<std::string> requested, const std::string& folder) {
  const incnsem::LibraryManifest& manifest = package.manifest;
  for (const std::string& feature : requested) {
    if (!manifest.features.contains(feature))
      throw PackageError(fmt::format("{} has no feature `{}`", package.title(), feature));
  }
  if (dependency.default_features) requested.emplace_back("default");
  std::set<std::string> features = with_implied(manifest.features, std::move(requested));
  for (const std::string& feature : features) {
    if (std::ranges::count(manifest.baked_features, feature) > 0) continue;
    throw PackageError(
        fmt::format("{} was baked without its feature `{}`", package.title(), feature),
        fmt::format("run `incan oven bake --project {} --features {}`", folder, fmt::join(features, ",")));
  }
  return features;
}

modules::Archive read_native_library(const incnsem::Package& package) {
  const std::string& digest = package.manifest.native_digest;
  if (digest.empty()) throw package.error("publishes no library for the legacy backend");
  const std::string bytes = package.read_verified(incnsem::native_file_name(digest), digest);
  try {
    incnsem::WireReader in(bytes);
    if (const uint32_t version = in.number(); version != kNativeLibraryVersion) {
      throw incnsem::DecodeError("it has " + unsupported_version(version, kNativeLibraryVersion));
    }
    return {in.text(), in.text()};
  } catch (const incnsem::DecodeError& error) {
    throw package.error(fmt::format("has a library for the legacy backend that cannot be read: {}", error.what()));
  }
}

Diagnostic diagnostic_of(const PackageError& error, Span span) {
  return Diagnostic{.code = Code::Import, .span = span, .message = error.what()}.hint(error.hint);
}

class Resolver {
 public:
  Resolver(const Manifest& manifest, modules::Project& project, Need need, SourceMap& sources, Diagnostics& diagnostics)
      : manifest_(manifest),
        project_(project),
        need_(need),
        sources_(sources),
        diagnostics_(diagnostics),
        resolved_{incnsem::Catalog(package_name(manifest))} {}

  std::optional<Dependencies> resolve() && {
    for (const auto& [name, dependency] : manifest_.dependencies) {
      try {
        project_.dependencies[name].package = link(name, dependency);
      } catch (const incnsem::PackageConflict& conflict) {
        diagnostics_.report(Code::Import, dependency.span, conflict.what()).hint(conflict.hint);
        return std::nullopt;
      } catch (const PackageError& error) {
        project_.dependencies[name].obstacle = diagnostic_of(error, {});
      }
    }
    return std::move(resolved_);
  }

 private:
  /// Gives the name of the package.
  std::string link(const std::string& name, const Dependency& dependency) {
    const auto requested = requested_features(manifest_, project_, name);
    if (!requested) {
      project_.dependencies[name].obstacle =
          Diagnostic{.code = Code::InactiveFeature,
                     .message = fmt::format("the dependency `{}` is optional, and no active feature turns it on", name)}
              .hint(fmt::format("pass `--features` with one that lists `dep:{}`", name));
      return {};
    }
    const std::string folder = folder_of(manifest_, dependency);
    const std::optional<Manifest> source = source_project(folder, sources_);
    const std::optional<std::string> baked = incnsem::find_manifest(folder);
    if (!baked && !source)
      throw PackageError(fmt::format("the dependency `{}` has no project or package at '{}'", name, folder));
    const std::string remedy = fmt::format("run `incan oven bake --project {}`", folder);
    if (!baked) {
      const PackageError unbaked(fmt::format("package `{}` {} is not baked: it has no .incnlib in target/lib",
                                             package_name(*source), package_version(*source)),
                                 remedy);
      if (need_ != Need::Interface || !outline(*source, {*requested, !dependency.default_features}))
        throw PackageError(unbaked);
      diagnostics_.report(Code::Import, dependency.span, unbaked.what()).hint(remedy);
      return package_name(*source);
    }

    const incnsem::Package& package = resolved_.catalog.add(*baked);
    if (source && is_stale(*source, package)) {
      resolved_.warnings +=
          fmt::format("warning: the bake of {} is older than its source; {}\n", package.title(), remedy);
    }
    const std::set<std::string> features = select_baked_features(package, dependency, *requested, folder);
    incnsem::Pin pin{
        package.manifest.name, package.manifest.version, package.manifest_digest, {features.begin(), features.end()}};
    offer(pin);
    resolved_.pins.push_back(std::move(pin));
    return package.manifest.name;
  }

  static bool is_stale(const Manifest& source, const incnsem::Package& package) {
    try {
      return (library_root(source) || main_script(source)) && source_digest(source) != package.manifest.source_digest;
    } catch (const FileError&) {
      return false;  // The source has been taken away, which a consumer does not mind.
    }
  }

  /// Shows the compiler a package of the catalog, and those that it depends on.
  void offer(const incnsem::Pin& pin) {
    if (!project_.packages.contains(pin.name)) {
      const incnsem::Package& package = *resolved_.catalog.find(pin.name);
      for (const incnsem::Pin& next : package.manifest.dependencies) offer(next);
      project_.packages[pin.name] = {pin.version, archive_of(package)};
    }
    project_.packages[pin.name].features.insert(pin.features.begin(), pin.features.end());
  }

  modules::Archive archive_of(const incnsem::Package& package) {
    if (need_ == Need::NativeLibrary) return read_native_library(package);
    try {
      return {package.manifest.interface, std::string(resolved_.catalog.semantic(package).bodies())};
    } catch (const PackageError&) {
      return {package.manifest.interface};  // The linker says what is wrong, if any of its code is needed.
    }
  }

  /// Takes the interface of a project from its source, if that has no errors.
  bool outline(const Manifest& source, const modules::FeatureFlags& flags) {
    Diagnostics theirs;
    auto project = modules::select_features(source, flags, theirs);
    if (!project || !Resolver(source, *project, need_, sources_, theirs).resolve()) return false;
    project->package = package_name(source);
    theirs.truncate(0);
    modules::ModuleLoader loader(sources_, theirs, *project);
    auto published = publish::publish(loader, {.library_files = library_files(source), .root = source.root}, theirs);
    if (!published) return false;
    project_.packages.merge(project->packages);
    project_.packages[project->package] = {package_version(source), std::move(published->archive), project->features};
    return true;
  }

  const Manifest& manifest_;
  modules::Project& project_;
  Need need_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
  Dependencies resolved_;
};

}  // namespace

std::string package_name(const Manifest& manifest) { return manifest.name.empty() ? "unnamed" : manifest.name; }

std::string package_version(const Manifest& manifest) { return manifest.version.empty() ? "0.0.0" : manifest.version; }

std::optional<Dependencies> resolve_dependencies(const Manifest& manifest, modules::Project& project, Need need,
                                                 SourceMap& sources, Diagnostics& diagnostics) {
  if (CycleSearch search(sources); !manifest.dependencies.empty() && search.finds_one(manifest)) {
    diagnostics
        .report(Code::Import, {},
                fmt::format("packages depend on each other in a cycle: {}", fmt::join(search.chain, " -> ")))
        .hint("move what they share into a package of its own");
    return std::nullopt;
  }
  return Resolver(manifest, project, need, sources, diagnostics).resolve();
}

std::string encode_native_library(const modules::Archive& archive) {
  incnsem::WireWriter out;
  out.number(kNativeLibraryVersion);
  out.text(archive.interface);
  out.text(archive.bodies);
  return std::move(out).take();
}

}  // namespace incan::driver
