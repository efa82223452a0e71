#pragma once

#include "compiler/archive/format.hpp"

// What the compiler takes for granted of a checked program, tested on one that was read from a package. Each function
// throws incnsem::DecodeError. The types of operands are left to the IR validator and the bytecode verifier.
namespace incan::archive {

/// Its arguments are already known to exist.
void validate_shape(const sem::Type& type);
void validate_arity(const sem::Program& program, sem::TypeId type);
void validate(const sem::Program& program, const sem::TypeParam& param);
void validate(const sem::Program& program, sem::DeclId id, const check::DeclSource& source);
void validate(const sem::Program& program, const sem::Function& function);
void validate(const sem::Program& program, const sem::Global& global);
void validate(const sem::Program& program, const Entry& entry);
void validate(const sem::Program& program, const sem::Function& function, const ir::GenericFunction& code);

}  // namespace incan::archive
