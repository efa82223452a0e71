#pragma once

#include "compiler/mono/ground_types.hpp"

namespace incan::mono {

/// Builds the run-time type table from checker types.
class RuntimeTypes {
 public:
  RuntimeTypes(sem::Program& program, GroundTypes& ground) : program_(program), ground_(ground) {}

  /// The run-time form of a type without type parameters. Every record and enum that it reaches gets its fields.
  TypeId of(TypeId type);
  const incnsem::TypeTable& table() const { return table_; }

 private:
  TypeId declare(TypeId canonical);
  incnsem::Type describe(TypeId canonical);

  sem::Program& program_;
  GroundTypes& ground_;
  incnsem::TypeTable table_;
  std::map<TypeId, TypeId> declared_;
  TypeList undefined_;  ///< Checker types whose fields are still to be given.
};

}  // namespace incan::mono
