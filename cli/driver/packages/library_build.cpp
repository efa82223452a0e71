#include "cli/driver/packages/library_build.hpp"

#include <filesystem>

#include "cli/driver/native/oven.hpp"
#include "cli/driver/packages/project_files.hpp"
#include "cli/driver/version.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {

namespace fs = std::filesystem;

receipts::Receipt library_receipt(const Baked& baked, receipts::Reason reason) {
  const receipts::Selection selection =
      receipts::identified({.backend = receipts::Backend::Legacy,
                            .source_identity = std::string(kIdentityPrefix) + baked.source_digest,
                            .reason = reason});
  return receipts::issue_receipt(kVersion, selection, receipts::ShadowNotRequested{},
                                 std::string(kIdentityPrefix) + baked.manifest_digest);
}

std::string library_report(const Baked& baked, const receipts::Receipt& receipt,
                           std::chrono::steady_clock::duration total) {
  JsonWriter json;
  json.begin_object().field("schema_version", 2).field("compiler_version", kVersion).field("status", "success");
  json.field("mode", "library").field("profile", kRelease);
  json.key("project").begin_object().field("name", baked.name).field("version", baked.version);
  json.field("root", fs::canonical(baked.project_root).string()).end_object();
  json.field("entrypoint", absolute_path(baked.entry_file)).key("source_files").begin_array();
  for (const std::string& path : baked.source_files) json.value(absolute_path(path));
  json.end_array().key("generated").null();
  json.key("artifacts").begin_array().begin_object().field("kind", "library_manifest");
  json.field("path", absolute_path(baked.manifest_path));
  json.field("digest", receipt.output_identity).end_object().end_array().key("oven").null();
  json.key("timings_ms").begin_object().field("total", total / std::chrono::milliseconds(1)).end_object();
  receipts::write_json(json.key("backend"), receipt);
  return json.end_object().text() + '\n';
}

}  // namespace incan::driver
