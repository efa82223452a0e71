#pragma once

#include <span>
#include <string>
#include <vector>

#include "incnsem/package/linker.hpp"
#include "receipts/evidence_log.hpp"

namespace incan::vm {

receipts::OwnershipRead as_evidence(const incnsem::BodyFacts::Read& read);

/// The form in which evidence names the packages of a run.
std::vector<std::string> package_identities(const incnsem::Linked& linked);

/// Adds what the packages say of those of their functions that ran, each fact once.
void add_package_facts(const incnsem::Linked& linked, std::span<const incnsem::FunctionId> executed,
                       std::vector<receipts::OwnershipRead>& reads, std::vector<std::string>& requirements);

}  // namespace incan::vm
