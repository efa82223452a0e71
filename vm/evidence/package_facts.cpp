#include "vm/evidence/package_facts.hpp"

#include <algorithm>
#include <set>

namespace incan::vm {

void add_package_facts(const incnsem::Linked& linked, std::span<const incnsem::FunctionId> executed,
                       std::vector<receipts::OwnershipRead>& reads, std::vector<std::string>& requirements) {
  std::set<incnsem::BodyFacts::Read> seen;
  for (const incnsem::FunctionId id : executed) {
    if (id.index >= linked.facts.size()) continue;
    const incnsem::BodyFacts& body = linked.facts[id.index];
    for (const incnsem::BodyFacts::Read& read : body.reads) {
      const std::string fact(incnsem::BodyFacts::kOwnershipNames[read.ownership]);
      if (seen.insert(read).second) reads.push_back({read.start, read.end, fact, fact == "move"});
    }
    for (const std::string& requirement : body.requirements) {
      if (std::ranges::count(requirements, requirement) == 0) requirements.push_back(requirement);
    }
  }
}

}  // namespace incan::vm
