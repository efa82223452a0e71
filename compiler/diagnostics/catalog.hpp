#pragma once

#include <span>
#include <string_view>

#include "compiler/diagnostics/diagnostic.hpp"

namespace incan {

/// What `incan explain` says about one public code.
struct CatalogEntry {
  std::string_view code;  ///< `INCAN-T0001`
  std::string_view title;
  std::string_view phase;
  std::string_view summary;
  std::string_view explanation;
  std::string_view example;  ///< Source that draws the diagnostic; may be empty.
  std::string_view cause;
  std::string_view fix;
  std::string_view severity = "error";
};

std::span<const CatalogEntry> catalog();
const CatalogEntry& catalog_entry(Code code);
/// Ignores case, and takes `T0001` for `INCAN-T0001`. Null if there is no such code.
const CatalogEntry* find_catalog_entry(std::string_view code);
/// `INCAN-U0001`, which `incan explain` shows in place of a code that it does not know.
const CatalogEntry& unknown_code_entry();

}  // namespace incan
