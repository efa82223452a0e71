#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/commands/package_flags.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::cli {
namespace {

using incnsem::Coverage;
using incnsem::IndexEntry;

/// A package's executable representation, as far as its index tells.
struct Inspection {
  const incnsem::Package& package;
  std::string path;  ///< Empty if none is published.
  uint64_t version = 0;
  const incnsem::SemanticIndex* index = nullptr;  ///< Null for a foreign version.
  std::vector<std::string> unindexed;
};

Inspection inspect(incnsem::Catalog& catalog, const std::string& manifest_path) {
  Inspection found{catalog.add(manifest_path)};
  const incnsem::LibraryManifest& manifest = found.package.manifest;
  if (!manifest.executable) return found;
  found.path = found.package.folder + incnsem::semantic_file_name(manifest.executable->digest);
  found.version = manifest.executable->version;
  if (found.version != incnsem::kRepresentationVersion) return found;
  try {
    found.index = &catalog.semantic(found.package).index();
  } catch (const incnsem::ForeignVersion& foreign) {
    found.version = foreign.version;
    return found;
  }
  std::set<std::string_view> indexed;
  for (const IndexEntry& entry : found.index->declarations) indexed.insert(entry.identity);
  std::ranges::copy_if(manifest.identities, std::back_inserter(found.unindexed),
                       [&](const std::string& identity) { return !indexed.contains(identity); });
  return found;
}

size_t count(const std::vector<IndexEntry>& entries, Coverage coverage) {
  return std::ranges::count(entries, coverage, &IndexEntry::coverage);
}

void write_coverage(JsonWriter& json, const std::vector<IndexEntry>& entries) {
  json.key("totals").begin_object();
  for (const Coverage state : {Coverage::Covered, Coverage::TypeContext})
    json.field(name_of(state), count(entries, state));
  json.key("uncovered").begin_object();
  for (const Coverage reason : {Coverage::PrivateDependency, Coverage::RequiredDeclarationUnavailable}) {
    if (const size_t total = count(entries, reason); total > 0) json.field(name_of(reason), total);
  }
  json.end_object().end_object().key("declarations").begin_array();
  std::set<std::string_view> types;
  for (const IndexEntry& entry : entries) {
    if (entry.coverage == Coverage::TypeContext) types.insert(entry.identity);
  }
  for (const IndexEntry& entry : entries) {
    json.begin_object().field("identity", entry.identity);
    json.field("state", is_uncovered(entry.coverage) ? "uncovered" : name_of(entry.coverage)).key("reason");
    is_uncovered(entry.coverage) ? json.value(name_of(entry.coverage)) : json.null();
    json.key("requirements").array(entry.requirements).key("type_context_owner");
    const std::string owner = entry.identity.substr(0, entry.identity.rfind("::"));
    const bool has_owner = entry.coverage == Coverage::TypeContext && types.contains(owner);
    has_owner ? json.value(owner) : json.null();
    json.end_object();
  }
  json.end_array();
}

void write_representation(JsonWriter& json, const Inspection& found) {
  json.begin_object().field("path", found.path).field("version", found.version);
  json.field("supported_version", incnsem::kRepresentationVersion).field("interpretable", found.index != nullptr);
  if (found.index) {
    json.field("index_library", found.index->name).field("index_package_version", found.index->version);
    write_coverage(json, found.index->declarations);
  } else {
    json.key("index_library").null().key("index_package_version").null();
    write_coverage(json, {});
  }
  json.end_object();
}

std::string to_json(const Inspection& found) {
  JsonWriter json;
  json.begin_object().field("library", found.package.manifest.name).field("version", found.package.manifest.version);
  json.field("manifest_path", found.package.path).key("representation");
  if (found.path.empty()) {
    json.null();
  } else {
    write_representation(json, found);
  }
  return json.key("unindexed_public_identities").array(found.unindexed).end_object().text() + '\n';
}

std::string to_text(const Inspection& found) {
  std::string text = fmt::format("library: {} {}\nmanifest: {}\nrepresentation: {}\n", found.package.manifest.name,
                                 found.package.manifest.version, found.package.path,
                                 found.path.empty() ? "none published" : found.path);
  if (found.path.empty()) return text;
  if (!found.index) {
    return text + fmt::format("version: {}, which this toolchain cannot read; it reads {}\n", found.version,
                              incnsem::kRepresentationVersion);
  }
  const std::vector<IndexEntry>& entries = found.index->declarations;
  const size_t covered = count(entries, Coverage::Covered);
  const size_t types = count(entries, Coverage::TypeContext);
  text += fmt::format("version: {}\nmain: {}\ndeclarations: {} covered, {} type context, {} uncovered\n", found.version,
                      found.index->entry.main ? "yes" : "no", covered, types, entries.size() - covered - types);
  for (const IndexEntry& entry : entries) {
    text += is_uncovered(entry.coverage)
                ? fmt::format("  uncovered     {} ({})\n", entry.identity, name_of(entry.coverage))
                : fmt::format("  {:12}  {}\n", name_of(entry.coverage), entry.identity);
  }
  for (const std::string& identity : found.unindexed) text += fmt::format("  unindexed     {}\n", identity);
  return text;
}

int inspect_representation(const Arguments& arguments, const driver::Console& console) {
  incnsem::Catalog catalog;
  const Inspection found = inspect(catalog, manifest_of(arguments));
  console.print(wants_json(arguments) ? to_json(found) : to_text(found));
  return 0;
}

}  // namespace

Command inspect_representation_command() {
  return {
      .name = "inspect representation",
      .operands = "[PACKAGE]",
      .summary = "Show which public declarations of a baked package can run",
      .examples =
          "  incan inspect representation\n"
          "  incan inspect representation target/lib/shapes.incnlib --format json\n",
      .flags = {kFormatFlags},
      .perform = inspect_representation,
  };
}

}  // namespace incan::cli
