#pragma once

#include "vm/values/store.hpp"

namespace incan::vm::json {

/// Reads a document with simdjson, into the two lists that the standard library's `core/json_nodes.incn` describes.
/// It gives no marks for text that simdjson refuses, which leaves the verdict and its wording to the parser in Incan.
List* scan(Store& store, const Layout& marks, List*& texts, String* source);

}  // namespace incan::vm::json
