#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "compiler/stdlib/embedded.hpp"
#include "incnsem/intrinsics.hpp"

namespace incan::rust {

/// The name by which emitted code links the runtime.
constexpr std::string_view kRuntimeCrate = "incan_runtime";

/// The source of the runtime crate, from the folder `runtime`. `intrinsics.strings` is intrinsics/strings.rs.
std::span<const stdlib::EmbeddedModule> runtime_modules();
/// The same, by path.
std::map<std::string, std::string_view> runtime_files();

bool runtime_has(incnsem::Intrinsic intrinsic);
/// The functions that perform built-in provider operations: `fs_read` for `fs.read`.
const std::set<std::string_view>& runtime_providers();

/// How the runtime's function takes an argument that it does not consume.
enum class ArgumentForm : uint8_t {
  Plain,    ///< By value if the type is unmanaged, and else by reference.
  Generic,  ///< By reference, whatever the type.
  Items,    ///< A list, as a slice or a `Vec`.
};
ArgumentForm argument_form(incnsem::Intrinsic intrinsic, size_t parameter);

}  // namespace incan::rust
