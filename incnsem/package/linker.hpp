#pragma once

#include <span>
#include <string>
#include <vector>

#include "incnsem/package/catalog.hpp"

// Makes one module that can run out of the fragments of packages. Only what is reached is decoded, along with the
// statics of each package that is touched. Every function here verifies its result, and throws PackageError.
namespace incan::incnsem {

struct PackageCounters {
  uint64_t declarations_decoded = 0;  ///< Functions, statics, records and enums.
  uint64_t payload_bytes_read = 0;    ///< Of those, and of the other types and the constants that they mention.
  uint64_t content_bytes_verified = 0;
};

struct Linked {
  Module module;
  PackageCounters counters;
  std::vector<BodyFacts> facts;      ///< By function. Those of the given program have none.
  std::vector<std::string> digests;  ///< Of the semantic files that were used, dependencies first.
};

/// Puts definitions in place of the program's imports. Its own ids stay as they are. The packages named in `imported`
/// are initialised even if no code of theirs is called.
Linked link(Module program, Catalog& catalog, std::span<const std::string> imported = {});

/// The package's `main` becomes the module's.
Linked link_main(Catalog& catalog, std::string_view package);

/// The public function of that name becomes the module's one export, or its exports if it is overloaded.
Linked link_export(Catalog& catalog, std::string_view package, std::string_view name);

/// The package's `main` and all that it exports.
Linked link_all(Catalog& catalog, std::string_view package);

}  // namespace incan::incnsem
