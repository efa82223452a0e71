// A backend receipt or an Oven receipt. What is accepted must be accepted again once it is written out.
#include "incnsem/string_rules.hpp"
#include "receipts/receipt_reader.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/sha256.hpp"
#include "test/fuzz/harness.hpp"

namespace incan::fuzz {
namespace {

/// Puts the identity that a refusal asks for in place of the one that it names, as a forger would.
bool mend_identity(std::string& json, std::string_view refusal) {
  const size_t length = identity_of("").size();
  const size_t claimed = refusal.find(kIdentityPrefix);
  const size_t actual = refusal.rfind(kIdentityPrefix);
  if (claimed == actual) return false;
  json = incnsem::replace(json, refusal.substr(claimed, length), refusal.substr(actual, length));
  return true;
}

template <class Receipt>
std::optional<Receipt> accept(std::string json, Receipt (*read)(std::string_view)) {
  std::optional<Receipt> receipt;
  for (int identities = 0; identities <= 2 && !receipt; ++identities) {
    try {
      receipt = read(json);
    } catch (const receipts::InvalidReceipt& refusal) {
      if (!mend_identity(json, refusal.what())) break;
    }
  }
  if (receipt) require(read(to_json(*receipt)).identity == receipt->identity, "a receipt changed");
  return receipt;
}

void run(std::string_view input) {
  accept(std::string(input), receipts::read_oven_receipt);
  if (const auto receipt = accept(std::string(input), receipts::read_receipt)) to_text(*receipt);
}

const Registration kRegistration("receipt", {run, mutate_text});

}  // namespace
}  // namespace incan::fuzz
