#pragma once

#include <stdexcept>
#include <string>

#include "incnsem/bytecode.hpp"

namespace incan::incnsem {

/// A package cannot give what was asked of it. The message says which package, which version and what is missing.
struct PackageError : std::runtime_error {
  explicit PackageError(const std::string& message, std::string remedy = {})
      : std::runtime_error(message), hint(std::move(remedy)) {}

  std::string hint;
  std::string file;   ///< Of the code that had the need, if the linker was given any.
  Location location;  ///< In `file`.
};

/// The executable representation is of a version that this toolchain does not read.
struct ForeignVersion : PackageError {
  ForeignVersion(const PackageError& error, uint64_t found) : PackageError(error), version(found) {}

  uint64_t version;
};

/// Two packages that cannot be in one program: a cycle, or two bakes under one name.
struct PackageConflict : PackageError {
  using PackageError::PackageError;
};

}  // namespace incan::incnsem
