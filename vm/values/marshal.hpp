#pragma once

#include <optional>
#include <string>

#include "vm/incan_vm.hpp"
#include "vm/values/store.hpp"

// Between a machine's values and the self-describing ones that hosts handle.
namespace incan::vm {

using embed::Value;

/// How deeply a Value may nest, since it is copied and freed by recursion.
constexpr unsigned kMaxValueDepth = 500;

/// Why the value is not one of that type, if it is not.
std::optional<std::string> misfit(const incnsem::TypeTable& types, TypeId type, const Value& value);
/// Writes a value that fits, which `to` then owns.
void write_value(Store& store, const Layout& layout, const Value& value, Address to);
/// Raises if it holds a function, a generator or a shared handle, is nested too deeply, or is larger than the heap's
/// limit once its shared parts are copied out.
Value read_value(const Heap& heap, const Layout& layout, Address from);

}  // namespace incan::vm
