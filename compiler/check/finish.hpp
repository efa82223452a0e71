#pragma once

#include "compiler/check/body_context.hpp"

namespace incan::check {

/// Settles every type and literal, and keeps only the nodes that `root` reaches. Errors may be why a type is left open,
/// so after one no such type is reported.
std::unique_ptr<sem::Body> finish_body(BodyContext& cx, ExprId root, bool has_errors);

}  // namespace incan::check
