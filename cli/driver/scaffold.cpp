#include "cli/driver/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "cli/driver/console.hpp"
#include "incnsem/string_rules.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGreeting = R"(pub def greeting(name: str) -> str:
    return f"Hello, {name}!"
)";

constexpr std::string_view kMain = R"(

def main() -> None:
    println(greeting("world"))
)";

constexpr std::string_view kTest = R"(from {} import greeting


def test_greeting() -> None:
    assert greeting("Ada") == "Hello, Ada!"
)";

/// A JSON string is also a TOML string, once DEL is escaped too.
std::string toml_string(std::string_view text) {
  std::string result;
  append_json_string(result, text);
  return incnsem::replace(result, "\x7f", "\\u007f");
}

void check_name(const std::string& name) {
  const auto is_legal = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 || !std::ranges::all_of(name, is_legal)) {
    throw CommandError(fmt::format("`{}` cannot be the name of a project", name),
                       "a name starts with a letter, and has only letters, digits, `_` and `-`; to keep the folder's "
                       "name, use `incan init --name NAME` or `incan new NAME --dir FOLDER`");
  }
}

std::string manifest_of(const NewProject& project, const std::string& name, const fs::path& source) {
  std::string text = fmt::format("[project]\nname = \"{}\"\nversion = {}\n", name, toml_string(project.version));
  if (!project.description.empty()) text += fmt::format("description = {}\n", toml_string(project.description));
  if (!project.author.empty()) text += fmt::format("authors = [{}]\n", toml_string(project.author));
  if (!project.license.empty()) text += fmt::format("license = {}\n", toml_string(project.license));
  text += "readme = \"README.md\"\n\n";
  return text + (project.is_library ? "[tool.bake]\nembed-private = true\n"
                                    : fmt::format("[project.scripts]\nmain = \"{}\"\n", source.string()));
}

std::string readme_of(const NewProject& project, const std::string& name) {
  return fmt::format("# {}\n\n{}{}    {}\n    incan test\n", name, project.description,
                     project.description.empty() ? "" : "\n\n", project.is_library ? "incan oven bake" : "incan run");
}

}  // namespace

std::vector<std::string> scaffold(const NewProject& project) {
  const fs::path folder = project.folder;
  const std::string name = project.name.empty()
                               ? (fs::absolute(folder) / "").lexically_normal().parent_path().filename().string()
                               : project.name;
  check_name(name);
  std::error_code ignored;
  for (const char* manifest : {"loaf.toml", "incan.toml"}) {
    if (project.overwrite || !fs::exists(folder / manifest, ignored)) continue;
    throw CommandError(fmt::format("'{}' is a project already", project.folder), "`--force` replaces its files");
  }

  const std::string_view root = project.is_library ? "lib" : "main";
  // Sources that lie in the folder itself stay the project's, which a new src/ would end.
  const fs::path loose = fmt::format("{}.incn", root);
  const bool is_flat =
      !project.overwrite && fs::exists(folder / loose, ignored) && !fs::exists(folder / "src", ignored);
  const fs::path source = is_flat ? loose : "src" / loose;
  std::vector<std::pair<fs::path, std::string>> files = {
      {source, fmt::format("{}{}", kGreeting, project.is_library ? "" : kMain)},
      {"README.md", readme_of(project, name)},
      {".gitignore", ".incan/\ntarget/\n"}};
  // The test is of the module written here, so it would fail on one that was there before.
  if (project.overwrite || !fs::exists(folder / source, ignored)) {
    files.emplace_back(fmt::format("tests/test_{}.incn", root), fmt::format(kTest, root));
  }
  // Last, so that a run that fails can be repeated.
  files.emplace_back("loaf.toml", manifest_of(project, name, source));

  std::vector<std::string> written;
  for (const auto& [file, text] : files) {
    if (!project.overwrite && fs::exists(fs::symlink_status(folder / file, ignored))) continue;
    write_file_atomically((folder / file).string(), text);
    written.push_back((folder / file).lexically_normal().string());
  }
  return written;
}

}  // namespace incan::driver
