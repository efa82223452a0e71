#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/modules/manifest.hpp"

// Which of a project's files a build reads, and how it names them.
namespace incan::driver {

inline bool is_source_path(std::string_view path) { return path.ends_with(".incn") || path.ends_with(".incan"); }
/// The user's modules among the files that a compilation read. The entry is one, whatever its file is called.
std::vector<const SourceFile*> user_modules(const SourceMap& sources, FileId entry = {});
/// Without `.` or `..`, as reports give a path. Links are not followed.
std::string absolute_path(const std::string& path);

std::optional<std::string> main_script(const modules::Manifest& manifest);
std::optional<std::string> library_root(const modules::Manifest& manifest);

/// `lib.incn`, then every other module that is not a script, in order of path. Empty if there is no `lib.incn`.
std::vector<std::string> library_files(const modules::Manifest& manifest);

/// The path as a package stores it: from the project's root.
std::string portable_path(const modules::Manifest& manifest, const std::string& path);

/// Of the manifest and all the source, wherever the project lies. Throws FileError.
std::string source_digest(const modules::Manifest& manifest);

}  // namespace incan::driver
