// A store of evidence, which is verified, shown and replayed. The parts of an input are its records, with the root
// last. In them `@2@` stands for the address of part 2, so that addresses stay true whatever is changed.
#include "cli/driver/evidence.hpp"

#include <fmt/core.h>

#include "incnsem/string_rules.hpp"
#include "receipts/support/sha256.hpp"
#include "test/fuzz/harness.hpp"
#include "vm/evidence/replay.hpp"

namespace incan::fuzz {
namespace {

/// Gives the address of the last.
std::string store_records(const std::string& store, std::vector<std::string> records) {
  std::string address;
  for (size_t index = 0; index < records.size(); ++index) {
    address = identity_of(records[index]);
    write_file(store + '/' + address.substr(kIdentityPrefix.size()), records[index]);
    const std::string placeholder = fmt::format("@{}@", index);
    for (size_t later = index + 1; later < records.size(); ++later)
      records[later] = incnsem::replace(records[later], placeholder, address);
  }
  return address;
}

void run(std::string_view input) {
  const std::string store = fresh_folder();
  const std::string root = store_records(store, split_parts(input));
  const receipts::EvidenceReader reader(store);
  Sink sink;
  try {
    const driver::Evidence evidence{{}, reader, reader.root(root)};
    reader.verify(evidence.root, [](const std::string&) {});
    print_text(evidence, {sink, sink});
    print_json(evidence, {sink, sink});
    vm::replay(reader, evidence.root, sink, sink, confinement());
  } catch (const receipts::InvalidEvidence&) {
    return;
  }
}

void mutate(std::string& input, Mutator& mutator) {
  std::vector<std::string> records = split_parts(input);
  std::string& record = mutator.pick(records);
  if (record.starts_with('{')) {
    mutate_text(record, mutator);
  } else {
    mutator.one_in(3) ? mutator.mutate_bytes(record) : mutate_number(record, mutator);
  }
  input = join_parts(records);
}

const Registration kRegistration("evidence", {run, mutate});

}  // namespace
}  // namespace incan::fuzz
