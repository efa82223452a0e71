#pragma once

#include <map>
#include <string>
#include <vector>

#include "receipts/support/files.hpp"

namespace incan::driver {

/// All that a bake leaves in `target/lib`.
struct Publication {
  std::string manifest_name;
  std::string manifest;
  std::map<std::string, std::string> files;  ///< By path from the folder. Each is named after its content.
};

/// Makes the folder hold the publication, and gives false if it did already. Until the manifest is replaced, which is
/// one step, the earlier publication is whole. The companions are committed right after it. Throws FileError.
bool install(const std::string& folder, const Publication& publication, std::vector<StagedFile> companions);

}  // namespace incan::driver
