#pragma once

#include "compiler/archive/format.hpp"

namespace incan::publish {

/// What `pub::` paths can name: for each module and each folder, its own public names and those of its direct
/// children. The root comes first.
std::vector<archive::Namespace> namespaces_of(check::Context& context, const std::vector<sem::ModuleId>& modules);

}  // namespace incan::publish
