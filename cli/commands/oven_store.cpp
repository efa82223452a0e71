#include <fmt/core.h>

#include "cli/commands/shared_flags.hpp"
#include "cli/driver/native/store.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::cli {
namespace {

using driver::Store;
using Entries = std::vector<driver::StoreEntry>;

constexpr Flag kPruneFlags[] = {{"dry-run", "", "only show what would be removed"}};
constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

uint64_t bytes_of(const Entries& entries) {
  uint64_t bytes = 0;
  for (const auto& entry : entries) bytes += entry.bytes;
  return bytes;
}

/// Leaves the object open.
JsonWriter as_json(std::string_view list_name, const Entries& entries) {
  JsonWriter json;
  json.begin_object().field("store", Store::location()).field("limit_bytes", Store::limit());
  json.field("total_bytes", bytes_of(Store::entries())).key(list_name).begin_array();
  for (const auto& entry : entries) {
    json.begin_object().field("kind", entry.kind).field("key", entry.key).field("path", entry.path);
    json.field("bytes", entry.bytes).field("last_used", entry.last_used / kNanosecondsPerSecond).end_object();
  }
  json.end_array();
  return json;
}

std::string as_text(const Entries& entries) {
  std::string text;
  for (const auto& entry : entries) text += fmt::format("{}  {}  {:>10} bytes\n", entry.kind, entry.key, entry.bytes);
  return text;
}

std::string totals() {
  return fmt::format("{} holds {} of at most {} bytes\n", Store::location(), bytes_of(Store::entries()),
                     Store::limit());
}

int inspect(const Arguments& arguments, const driver::Console& console) {
  const Entries entries = Store::entries();
  console.print(wants_json(arguments) ? as_json("entries", entries).end_object().text() + '\n'
                                      : as_text(entries) + totals());
  return 0;
}

int prune(const Arguments& arguments, const driver::Console& console) {
  const bool dry_run = arguments.has("dry-run");
  const Entries removed = dry_run || !Store::exists() ? Store::excess() : Store().prune(true);
  if (wants_json(arguments)) {
    console.print(as_json("removed", removed).field("dry_run", dry_run).end_object().text() + '\n');
  } else {
    console.print(fmt::format("{}{} {} bytes\n{}", as_text(removed), dry_run ? "would remove" : "removed",
                              bytes_of(removed), totals()));
  }
  return 0;
}

}  // namespace

Command oven_store_inspect_command() {
  return {
      .name = "oven store inspect",
      .summary = "Show the plans and finished builds in the Oven store",
      .examples = "  incan oven store inspect\n",
      .flags = {kFormatFlags},
      .max_operands = 0,
      .perform = inspect,
  };
}

Command oven_store_prune_command() {
  return {
      .name = "oven store prune",
      .summary = "Remove the least recently used entries, until the Oven store fits its limit",
      .examples =
          "  incan oven store prune --dry-run\n"
          "  INCAN_OVEN_STORE_LIMIT=0 incan oven store prune\n",
      .flags = {kPruneFlags, kFormatFlags},
      .max_operands = 0,
      .perform = prune,
  };
}

}  // namespace incan::cli
