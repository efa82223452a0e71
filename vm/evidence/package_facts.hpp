#pragma once

#include <span>
#include <string>
#include <vector>

#include "incnsem/package/linker.hpp"
#include "receipts/evidence_log.hpp"

namespace incan::vm {

/// Adds what the packages say of those of their functions that ran, each fact once.
void add_package_facts(const incnsem::Linked& linked, std::span<const incnsem::FunctionId> executed,
                       std::vector<receipts::OwnershipRead>& reads, std::vector<std::string>& requirements);

}  // namespace incan::vm
