#include "cli/driver/packages/bake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/driver/executed_bodies.hpp"
#include "cli/driver/packages/dependencies.hpp"
#include "cli/driver/packages/project_files.hpp"
#include "cli/driver/packages/publication.hpp"
#include "compiler/emit/ownership.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using incnsem::Coverage;

std::string semantic_file(const modules::Manifest& manifest, publish::Published& published, const SourceMap& sources,
                          CodegenOptions options) {
  incnsem::SemanticContents contents{.name = package_name(manifest),
                                     .version = package_version(manifest),
                                     .interface_digest = sha256_hex(published.archive.interface),
                                     .bodies = std::move(published.archive.bodies)};
  for (const publish::Declaration& declaration : published.declarations) {
    contents.declarations.push_back({declaration.identity, declaration.coverage, declaration.requirements});
  }
  emit::infer_ownership(published.program);
  ir::Program optimised = published.program;
  contents.module = generate_unlinked(optimised, sources, options);
  for (std::string& path : contents.module.sources) {
    // A dependency's generic code has a name of this form, and no file.
    if (!path.starts_with('<')) path = portable_path(manifest, path);
  }
  for (const auto& bodies : bodies_behind(published.program, optimised)) {
    contents.facts.push_back(facts_of(published.program, bodies));
  }
  return incnsem::write_semantic_file(std::move(contents));
}

/// Gives the digest.
std::string add_file(Publication& publication, std::string (*name_of)(const std::string&), std::string content) {
  std::string digest = sha256_hex(content);
  publication.files[name_of(digest)] = std::move(content);
  return digest;
}

void copy_in(Publication& publication, incnsem::Catalog& catalog, const incnsem::Pin& pin) {
  if (publication.files.contains(incnsem::pinned_manifest_name(pin.manifest_digest))) return;
  const incnsem::Package& package = *catalog.find(pin.name);
  add_file(publication, incnsem::pinned_manifest_name, package.manifest_text);
  if (package.manifest.executable)
    add_file(publication, incnsem::semantic_file_name, catalog.semantic(package).bytes());
  // An author may leave the native library behind, since it holds private code.
  const std::string& native = package.manifest.native_digest;
  if (std::error_code error; !native.empty() && fs::exists(package.folder + incnsem::native_file_name(native), error)) {
    add_file(publication, incnsem::native_file_name, package.read_verified(incnsem::native_file_name(native), native));
  }
  for (const incnsem::Pin& next : package.manifest.dependencies) copy_in(publication, catalog, next);
}

bool can_be_baked(const modules::Manifest& manifest, const BakeRequest& request, Diagnostics& diagnostics) {
  if (std::error_code error; !fs::exists(request.path, error)) {
    diagnostics.report(Code::Tooling, {}, fmt::format("there is no project at '{}'", request.path));
  } else if (!library_root(manifest) && !main_script(manifest)) {
    diagnostics.report(Code::Tooling, {}, fmt::format("there is nothing to bake in '{}'", manifest.root))
        .hint("a library starts at src/lib.incn, and a program at src/main.incn");
  } else if (!incnsem::is_package_name(package_name(manifest))) {
    diagnostics.report(Code::Tooling, {}, fmt::format("`{}` cannot be the name of a package", manifest.name))
        .hint("use ASCII letters, digits, `_` and `-` in `name` under [project]");
  }
  return diagnostics.error_count() == 0;
}

}  // namespace

std::optional<Baked> bake(const BakeRequest& request, SourceMap& sources, Diagnostics& diagnostics,
                          const Companions& companions) {
  const auto manifest = modules::load_manifest(request.path, sources, diagnostics);
  if (!manifest || !can_be_baked(*manifest, request, diagnostics)) return std::nullopt;
  auto project = modules::select_features(*manifest, request.features, diagnostics);
  if (!project) return std::nullopt;
  auto dependencies = resolve_dependencies(*manifest, *project, Need::Bytecode, sources, diagnostics);
  if (!dependencies) return std::nullopt;

  // The digest comes first, so that an edit during the bake makes the bake look old, and never new.
  incnsem::LibraryManifest library{.name = package_name(*manifest),
                                   .version = package_version(*manifest),
                                   .source_digest = source_digest(*manifest),
                                   .features = manifest->features,
                                   .baked_features = {project->features.begin(), project->features.end()},
                                   .dependencies = dependencies->pins};
  const publish::Request contents{library_files(*manifest), main_script(*manifest).value_or(""), manifest->root,
                                  request.embed_private || manifest->embed_private};
  project->package = library.name;
  modules::ModuleLoader loader(sources, diagnostics, std::move(*project));
  auto published = publish::publish(loader, contents, diagnostics);
  if (!published || diagnostics.error_count() > 0) return std::nullopt;

  Publication publication{.manifest_name = library.name + ".incnlib"};
  const std::string digest = add_file(publication, incnsem::semantic_file_name,
                                      semantic_file(*manifest, *published, sources, request.codegen));
  library.executable = {incnsem::kRepresentationVersion, digest};
  library.interface = std::move(published->archive.interface);
  if (!contents.library_files.empty()) {
    library.native_digest = add_file(publication, incnsem::native_file_name, encode_native_library(published->native));
  }
  for (const publish::Declaration& declaration : published->declarations) {
    library.items.push_back({declaration.group, declaration.name, declaration.identity, declaration.signature});
    library.identities.push_back(declaration.identity);
  }
  for (const incnsem::Pin& pin : library.dependencies) copy_in(publication, dependencies->catalog, pin);
  publication.manifest = incnsem::to_json(library);

  const fs::path folder = (fs::path(manifest->root) / "target/lib").lexically_normal();
  Baked baked{.project_root = manifest->root,
              .name = library.name,
              .version = library.version,
              .features = library.baked_features,
              .entry_file = library_root(*manifest).value_or(contents.main_file),
              .manifest_path = folder / publication.manifest_name,
              .content_digest = digest,
              .manifest_digest = sha256_hex(publication.manifest),
              .source_digest = library.source_digest,
              .warnings = dependencies->warnings,
              .has_main = !contents.main_file.empty(),
              .declarations = std::move(published->declarations)};
  for (const SourceFile* file : user_modules(sources)) baked.source_files.insert(file->path);
  baked.reused = !install(folder, publication, companions ? companions(baked) : std::vector<StagedFile>());
  return baked;
}

std::string describe(const Baked& baked) {
  std::string text =
      fmt::format("{} {} {}: {}\n", baked.reused ? "reused" : "baked", baked.name, baked.version, baked.manifest_path);
  const auto uncovered =
      std::ranges::count_if(baked.declarations, incnsem::is_uncovered, &publish::Declaration::coverage);
  if (uncovered == 0) return text;
  text += fmt::format("uncovered, so consumers cannot run them ({} of {} public declarations):\n", uncovered,
                      baked.declarations.size());
  for (const publish::Declaration& declaration : baked.declarations) {
    if (!is_uncovered(declaration.coverage)) continue;
    text += fmt::format("  {} needs the {} `{}`\n", declaration.identity,
                        declaration.coverage == Coverage::PrivateDependency ? "private" : "uncovered",
                        declaration.obstacle);
  }
  return text +
         "To cover them, make what they need public, or ship it as anonymous code with `--embed-private`,\n"
         "or with `embed-private = true` under [tool.bake] in loaf.toml.\n";
}

}  // namespace incan::driver
