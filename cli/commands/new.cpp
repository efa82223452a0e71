#include <fmt/core.h>

#include <filesystem>

#include "cli/commands/command.hpp"
#include "cli/driver/scaffold.hpp"

namespace incan::cli {
namespace {

constexpr Flag kProjectFlags[] = {
    {"lib", "", "make a library, with src/lib.incn in place of src/main.incn"},
    {"description", "TEXT", "the project's description"},
    {"author", "NAME", "its author"},
    {"license", "ID", "its licence, such as Apache-2.0"},
    {"force", "", "replace files that exist"},
    {"yes,y"},  // Nothing is ever asked.
};
constexpr Flag kNewFlags[] = {{"dir", "PATH", "the folder to make (default: NAME)"}};
constexpr Flag kInitFlags[] = {
    {"name", "NAME", "the project's name (default: the folder's)"},
    {"version", "VERSION", "its version (default: 0.1.0)"},
    {"detect"},  // Existing sources are always kept.
};

int create(std::string folder, std::string name, const Arguments& arguments, const driver::Console& console) {
  const auto text = [&](std::string_view flag) { return arguments.value(flag).value_or(""); };
  const driver::NewProject project{
      std::move(folder),    std::move(name),       arguments.value("version").value_or("0.1.0"),
      text("description"),  text("author"),        text("license"),
      arguments.has("lib"), arguments.has("force")};
  for (const std::string& file : driver::scaffold(project)) console.print(fmt::format("wrote {}\n", file));
  console.print(fmt::format("\nNext: {}incan {}\n", project.folder == "." ? "" : "cd " + project.folder + " && ",
                            project.is_library ? "test" : "run"));
  return 0;
}

int make_new(const Arguments& arguments, const driver::Console& console) {
  const std::string name = arguments.operands.empty() ? "" : arguments.operands.front();
  const std::string folder = arguments.value("dir").value_or(name);
  if (folder.empty()) throw driver::CommandError("the project needs a name", "`incan new NAME`, or `incan init` here");
  if (std::error_code ignored; !arguments.has("force") && std::filesystem::exists(folder, ignored) &&
                               !std::filesystem::is_empty(folder, ignored)) {
    throw driver::CommandError(fmt::format("'{}' exists, and is not empty", folder),
                               fmt::format("`incan init {}` adds a project to what is there", folder));
  }
  return create(folder, arguments.has("dir") ? name : "", arguments, console);
}

int init(const Arguments& arguments, const driver::Console& console) {
  return create(arguments.operands.empty() ? "." : arguments.operands.front(), arguments.value("name").value_or(""),
                arguments, console);
}

}  // namespace

Command new_command() {
  return {
      .name = "new",
      .operands = "[NAME]",
      .summary = "Make a project in a new folder",
      .examples =
          "  incan new greeter\n"
          "  incan new shapes --lib --license Apache-2.0\n",
      .flags = {kNewFlags, kProjectFlags},
      .perform = make_new,
  };
}

Command init_command() {
  return {
      .name = "init",
      .operands = "[PATH]",
      .summary = "Make a project of a folder, keeping the files in it",
      .examples = "  incan init --name greeter\n",
      .flags = {kInitFlags, kProjectFlags},
      .perform = init,
  };
}

}  // namespace incan::cli
