#include "incnsem/package/library_manifest.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <charconv>

#include "incnsem/package/error.hpp"
#include "receipts/support/json_writer.hpp"
#include "receipts/support/versions.hpp"

namespace incan::incnsem {
namespace {

namespace dom = simdjson::dom;

constexpr std::string_view kToolchainVersion = INCAN_VERSION;
constexpr std::string_view kGroups[] = {"aliases", "partials",     "models",   "classes", "functions", "traits",
                                        "enums",   "type_aliases", "newtypes", "consts",  "statics"};
constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr size_t kDigestLength = 64;
constexpr size_t kLongestName = 200;

/// Major, minor and patch. A pre-release or build suffix is ignored.
std::optional<std::array<uint64_t, 3>> release_of(std::string_view version) {
  std::array<uint64_t, 3> numbers{};
  const char* next = version.data();
  const char* end = next + version.size();
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0 && (next == end || *next++ != '.')) return std::nullopt;
    const auto [rest, error] = std::from_chars(next, end, numbers[i]);
    if (error != std::errc()) return std::nullopt;
    next = rest;
  }
  return numbers;
}

class ManifestReader {
 public:
  explicit ManifestReader(const std::string& path) : subject_(fmt::format("the manifest '{}'", path)) {}

  LibraryManifest read(const std::string& json) {
    dom::parser parser;
    dom::object root;
    if (parser.parse(json).get(root) != simdjson::SUCCESS) refuse("is not a JSON object");
    LibraryManifest manifest{.name = name(root), .version = text(root, "version")};
    subject_ = fmt::format("{} of package `{}` {}", subject_, manifest.name, manifest.version);
    check_versions(root);
    if (const auto contract = find<dom::object>(root, "contract_metadata")) read_contract(*contract, manifest);
    return manifest;
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    throw PackageError(fmt::format("{} {}", subject_, reason), "bake the package again with `incan oven bake`");
  }

  template <class T>
  T as(dom::element element, std::string_view key) const {
    T value{};
    if (element.get(value) != simdjson::SUCCESS) refuse(fmt::format("has a value of the wrong type in `{}`", key));
    return value;
  }

  /// A null member counts as absent.
  template <class T>
  std::optional<T> find(dom::object object, std::string_view key) const {
    dom::element member;
    if (object[key].get(member) != simdjson::SUCCESS || member.is_null()) return std::nullopt;
    return as<T>(member, key);
  }

  template <class T>
  T get(dom::object object, std::string_view key) const {
    if (const auto value = find<T>(object, key)) return *value;
    refuse(fmt::format("has no `{}`", key));
  }

  std::string text(dom::object object, std::string_view key) const {
    return std::string(get<std::string_view>(object, key));
  }

  std::vector<std::string> texts(dom::object object, std::string_view key) const {
    std::vector<std::string> items;
    if (const auto array = find<dom::array>(object, key)) {
      for (const dom::element item : *array) items.emplace_back(as<std::string_view>(item, key));
    }
    return items;
  }

  std::string name(dom::object object) const {
    std::string value = text(object, "name");
    if (!is_package_name(value)) refuse("has a `name` that is not a package name");
    return value;
  }

  std::string digest(dom::object object, std::string_view key) const {
    std::string value = text(object, key);
    if (value.size() != kDigestLength || value.find_first_not_of(kHexDigits) != std::string::npos) {
      refuse(fmt::format("has a `{}` that is not 64 lowercase hex digits", key));
    }
    return value;
  }

  std::string from_hex(std::string_view hex) const {
    const auto digit = [&](char c) {
      if (c >= '0' && c <= '9') return c - '0';
      if (c < 'a' || c > 'f') refuse("has an `api` that is not lowercase hex digits");
      return c - 'a' + 10;
    };
    if (hex.size() % 2 != 0) refuse("has an `api` that ends in half a byte");
    std::string bytes(hex.size() / 2, '\0');
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<char>(digit(hex[2 * i]) * 16 + digit(hex[2 * i + 1]));
    }
    return bytes;
  }

  void check_versions(dom::object root) const {
    const std::string written_by = text(root, "incan_version");
    const auto release = release_of(written_by);
    if (!release) refuse("has an `incan_version` that is not a version");
    if (release > release_of(kToolchainVersion)) {
      refuse(fmt::format("was written by incan {}, which is newer than this incan {}", written_by, kToolchainVersion));
    }
    if (const auto format = get<uint64_t>(root, "manifest_format"); format != kManifestFormat) {
      refuse("has a manifest format of " + unsupported_version(format, kManifestFormat));
    }
  }

  void read_contract(dom::object contract, LibraryManifest& manifest) const {
    manifest.interface = from_hex(find<std::string_view>(contract, "api").value_or(""));
    manifest.identities = texts(contract, "identity_graph");
    manifest.source_digest = find<std::string_view>(contract, "source_digest").value_or("");
    if (const auto executable = find<dom::object>(contract, "executable_representation")) {
      manifest.executable = {get<uint64_t>(*executable, "representation_version"),
                             digest(*executable, "content_digest")};
    }
    if (const auto native = find<dom::object>(contract, "native_representation")) {
      manifest.native_digest = digest(*native, "content_digest");
    }
    if (const auto features = find<dom::object>(contract, "features")) {
      for (const auto [feature, members] : *features) manifest.features.emplace(feature, texts(*features, feature));
    }
    manifest.baked_features = texts(contract, "baked_features");
    if (const auto dependencies = find<dom::array>(contract, "dependencies")) {
      for (const dom::element element : *dependencies) {
        const auto pin = as<dom::object>(element, "dependencies");
        manifest.dependencies.push_back(
            {name(pin), text(pin, "version"), digest(pin, "manifest_digest"), texts(pin, "features")});
      }
    }
  }

  std::string subject_;
};

void write_exports(JsonWriter& json, const std::vector<PublicItem>& items) {
  json.begin_object();
  for (const std::string_view group : kGroups) {
    json.key(group).begin_array();
    for (const PublicItem& item : items) {
      if (item.group != group) continue;
      json.begin_object().field("name", item.name).field("identity", item.identity);
      json.field("signature", item.signature).end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void write_contract(JsonWriter& json, const LibraryManifest& manifest) {
  json.begin_object();
  if (manifest.executable) {
    json.key("executable_representation").begin_object().field("representation_version", manifest.executable->version);
    json.field("content_digest", manifest.executable->digest).end_object();
  }
  if (!manifest.native_digest.empty()) {
    json.key("native_representation").begin_object().field("content_digest", manifest.native_digest).end_object();
  }
  json.field("source_digest", manifest.source_digest).key("features").begin_object();
  for (const auto& [feature, members] : manifest.features) json.key(feature).array(members);
  json.end_object().key("baked_features").array(manifest.baked_features).key("dependencies").begin_array();
  for (const Pin& pin : manifest.dependencies) {
    json.begin_object().field("name", pin.name).field("version", pin.version);
    json.field("manifest_digest", pin.manifest_digest).key("features").array(pin.features).end_object();
  }
  json.end_array().key("identity_graph").array(manifest.identities);
  // JSON holds only Unicode text, and an interface is bytes.
  json.field("api", boost::algorithm::hex_lower(manifest.interface)).end_object();
}

}  // namespace

bool is_package_name(std::string_view name) {
  const auto is_allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  };
  return !name.empty() && name.size() <= kLongestName && std::all_of(name.begin(), name.end(), is_allowed);
}

std::string to_json(const LibraryManifest& manifest) {
  JsonWriter json;
  json.begin_object().field("name", manifest.name).field("version", manifest.version);
  json.field("incan_version", kToolchainVersion).field("manifest_format", kManifestFormat);
  write_exports(json.key("exports"), manifest.items);
  json.key("soft_keywords").begin_object().key("activations").begin_array().end_array().end_object();
  write_contract(json.key("contract_metadata"), manifest);
  json.key("vocab").null().key("rust_abi").null().end_object();
  return json.text() + '\n';
}

LibraryManifest parse_library_manifest(const std::string& json, const std::string& path) {
  return ManifestReader(path).read(json);
}

}  // namespace incan::incnsem
