#pragma once

#include <optional>
#include <string>

#include "receipts/evidence_reader.hpp"
#include "vm/vm.hpp"

namespace incan::vm {

/// Runs the recorded bytecode again on the recorded answers, with no effect but its output. Gives the first difference
/// from the recorded run, where it also stops; nothing if it reaches the same root. The root must have a recording.
/// `options` gives its limits. Throws receipts::InvalidEvidence.
std::optional<std::string> replay(const receipts::EvidenceReader& reader, const receipts::EvidenceRoot& root,
                                  Writer& out, Writer& err, const Options& options = {});

}  // namespace incan::vm
