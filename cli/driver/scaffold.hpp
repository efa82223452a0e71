#pragma once

#include <string>
#include <vector>

namespace incan::driver {

struct NewProject {
  std::string folder;
  std::string name;  ///< If empty, that of the folder.
  std::string version = "0.1.0";
  std::string description;
  std::string author;
  std::string license;
  bool is_library = false;
  bool overwrite = false;
};

/// Writes the manifest, a first module with a test, a README and a `.gitignore`. Files that exist stay, unless
/// `overwrite` is set; a manifest that exists is then an error. Gives the files written. Throws CommandError.
std::vector<std::string> scaffold(const NewProject& project);

}  // namespace incan::driver
