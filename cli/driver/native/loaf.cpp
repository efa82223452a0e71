#include "cli/driver/native/loaf.hpp"

#include <fmt/core.h>

#include "receipts/receipt_reader.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/shadow.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

constexpr std::string_view kReceiptFile = "backend-receipt.json";
constexpr std::string_view kOvenReceiptFile = "oven-receipt.json";
constexpr std::string_view kPlanIdentityFile = "plan-identity";
constexpr std::string_view kSealFile = "SHA256SUMS";

std::string in(const std::string& folder, std::string_view name) { return fmt::format("{}/{}", folder, name); }

/// In the form that `sha256sum --check` reads.
std::string seal_of(const std::string& folder) {
  std::string seal;
  for (const std::string_view name : {kBinaryFile, kReceiptFile, kOvenReceiptFile, kPlanIdentityFile}) {
    seal += fmt::format("{}  {}\n", sha256_hex(read_file(in(folder, name))), name);
  }
  return seal;
}

std::optional<Loaf> read_loaf(const std::string& folder) {
  try {
    if (read_file(in(folder, kSealFile)) != seal_of(folder)) return std::nullopt;
    Loaf loaf;
    loaf.receipt = receipts::read_receipt(read_file(in(folder, kReceiptFile)));
    loaf.oven_receipt = receipts::read_oven_receipt(read_file(in(folder, kOvenReceiptFile)));
    loaf.plan_identity = read_file(in(folder, kPlanIdentityFile));
    loaf.binary = in(folder, kBinaryFile);
    return loaf;
  } catch (const FileError&) {
    return std::nullopt;
  } catch (const receipts::InvalidReceipt&) {
    return std::nullopt;
  }
}

}  // namespace

std::string loaf_key(const OvenProject& project, const receipts::Selection& selection, std::string_view root) {
  const Rustc unasked{.version = rustc_command()};
  return receipts::joined_identity(
      {selection.identity, authorise(project, build_unit(unasked, kRelease, project), root).identity});
}

std::optional<Loaf> find_loaf(const Store& store, const std::string& key, const receipts::Selection& selection,
                              std::string_view root) {
  const auto folder = store.find(Store::kLoaf, key);
  if (!folder) return std::nullopt;
  std::optional<Loaf> loaf = read_loaf(*folder);
  const std::string digest = identity_of(root);
  if (loaf && loaf->receipt.selection.identity == selection.identity && loaf->receipt.output_identity == digest) {
    const receipts::Digests& authorised = loaf->oven_receipt.supplemental_digests;
    const auto found = authorised.find(receipts::kGeneratedRoot);
    if (found != authorised.end() && found->second == digest) return loaf;
  }
  store.discard(Store::kLoaf, key);
  return std::nullopt;
}

void seal_loaf(const Store& store, const std::string& key, const Loaf& loaf, const Scratch& built) {
  write_file_atomically(built / kReceiptFile, receipts::to_json(loaf.receipt));
  write_file_atomically(built / kOvenReceiptFile, receipts::to_json(loaf.oven_receipt));
  write_file_atomically(built / kPlanIdentityFile, loaf.plan_identity);
  write_file_atomically(built / kSealFile, seal_of(built.path()));
  store.publish(built, Store::kLoaf, key);
}

}  // namespace incan::driver
