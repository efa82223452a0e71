#include "vm/evidence/package_facts.hpp"

#include <algorithm>
#include <set>

namespace incan::vm {

receipts::OwnershipRead as_evidence(const incnsem::BodyFacts::Read& read) {
  const std::string fact(incnsem::BodyFacts::kOwnershipNames[read.ownership]);
  return {read.start, read.end, fact, fact == "move"};
}

std::vector<std::string> package_identities(const incnsem::Linked& linked) {
  std::vector<std::string> identities = linked.digests;
  for (std::string& identity : identities) identity.insert(0, kIdentityPrefix);
  return identities;
}

void add_package_facts(const incnsem::Linked& linked, std::span<const incnsem::FunctionId> executed,
                       std::vector<receipts::OwnershipRead>& reads, std::vector<std::string>& requirements) {
  std::set<incnsem::BodyFacts::Read> seen;
  for (const incnsem::FunctionId id : executed) {
    if (id.index >= linked.facts.size()) continue;
    const incnsem::BodyFacts& body = linked.facts[id.index];
    for (const incnsem::BodyFacts::Read& read : body.reads) {
      if (seen.insert(read).second) reads.push_back(as_evidence(read));
    }
    for (const std::string& requirement : body.requirements) {
      if (std::ranges::count(requirements, requirement) == 0) requirements.push_back(requirement);
    }
  }
}

}  // namespace incan::vm
