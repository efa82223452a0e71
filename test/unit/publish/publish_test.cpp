#include "compiler/publish/publish.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "compiler/check/checker.hpp"
#include "compiler/mono/monomorphize.hpp"

namespace incan::publish {
namespace {

using incnsem::Coverage;

constexpr const char* kLibrary = R"(
const SECRET_LIMIT: int = 41

model SecretShape:
    size: int

def secret_helper() -> int:
    return SECRET_LIMIT

pub model Label:
    pub text: str = "none"

    def __str__(self) -> str:
        return f"{secret_helper()}"

pub type Answer = Label | int

pub def open(n: int = 2) -> int:
    return n

pub def direct() -> int:
    return secret_helper()

pub def indirect() -> int:
    return direct()

pub def shows(label: Label) -> str:
    return str(label)

pub def laid_out() -> SecretShape:
    return SecretShape(size=1)

pub def first[T](items: list[T]) -> T:
    return items[open() - 2]

pub def leaky[T](item: T) -> int:
    return SECRET_LIMIT
)";

Published bake(bool embed_private) {
  std::string root = (std::filesystem::temp_directory_path() / "incan-publish-XXXXXX").string();
  REQUIRE(mkdtemp(root.data()) != nullptr);
  std::ofstream(root + "/lib.incn") << kLibrary;
  SourceMap sources;
  Diagnostics diagnostics;
  modules::ModuleLoader loader(sources, diagnostics, {.source_root = root, .package = "kit"});
  auto published = publish(loader, {{root + "/lib.incn"}, {}, root, embed_private}, diagnostics);
  std::filesystem::remove_all(root);
  REQUIRE(published);
  return std::move(*published);
}

const Declaration& declaration(const Published& published, const std::string& name) {
  const auto found = std::ranges::find(published.declarations, "pub::kit::" + name, &Declaration::identity);
  REQUIRE(found != published.declarations.end());
  return *found;
}

std::optional<ir::Program> consume(const modules::Archive& archive) {
  SourceMap sources;
  Diagnostics diagnostics;
  modules::ModuleLoader loader(sources, diagnostics,
                               {.dependencies = {{"kit", {"kit"}}}, .packages = {{"kit", {"1.0.0", archive}}}});
  const char* consumer =
      "from pub::kit import first, Label, Answer\n\ndef main() -> None:\n    answer: Answer = first([Label()])\n";
  const auto library = check::check_program(loader, loader.add_entry("main.incn", consumer), diagnostics);
  return mono::monomorphize(*library, diagnostics);
}

}  // namespace

TEST_CASE("what needs something private is uncovered, and so are its callers") {
  const Published published = bake(false);
  CHECK(declaration(published, "open").coverage == Coverage::Covered);
  CHECK(declaration(published, "first").coverage == Coverage::Covered);
  CHECK(declaration(published, "first").requirements ==
        std::vector<std::string>{"pub::kit::open", "pub::kit::open::n::default"});
  CHECK(declaration(published, "Label").coverage == Coverage::TypeContext);
  CHECK(declaration(published, "direct").obstacle == "pub::kit::secret_helper");
  CHECK(declaration(published, "laid_out").obstacle == "pub::kit::SecretShape");
  CHECK(declaration(published, "leaky").coverage == Coverage::PrivateDependency);
  CHECK(declaration(published, "indirect").coverage == Coverage::RequiredDeclarationUnavailable);
  CHECK(declaration(published, "shows").obstacle == "pub::kit::Label::__str__");
}

TEST_CASE("nothing private is stored, unless it is embedded") {
  const Published published = bake(false);
  std::string stored = published.archive.interface + published.archive.bodies;
  for (const ir::Function& function : published.program.functions) stored += function.identity;
  for (const ir::Static& cell : published.program.statics) stored += cell.identity;
  for (const Declaration& entry : published.declarations) stored += entry.signature;
  for (const char* name : {"SECRET_LIMIT", "SecretShape", "secret_helper"})
    CHECK(stored.find(name) == std::string::npos);

  const Published embedded = bake(true);
  CHECK(std::ranges::none_of(embedded.declarations,
                             [](const Declaration& entry) { return is_uncovered(entry.coverage); }));
}

TEST_CASE("equal source gives equal archives in any directory") {
  const Published first = bake(true);
  const Published second = bake(true);
  CHECK(first.archive.interface == second.archive.interface);
  CHECK(first.native.bodies == second.native.bodies);
}

TEST_CASE("a consumer instantiates generics and imports the rest, unless it has the whole library") {
  const Published published = bake(false);
  const auto linked = consume(published.archive);
  REQUIRE(linked);
  const auto open = std::ranges::find(linked->functions, "pub::kit::open", &ir::Function::identity);
  REQUIRE(open != linked->functions.end());
  CHECK(open->imported);
  const auto whole = consume(published.native);
  REQUIRE(whole);
  CHECK(std::ranges::none_of(whole->functions, &ir::Function::imported));
}

TEST_CASE("a truncated interface is refused") {
  modules::Archive archive = bake(false).archive;
  while (!archive.interface.empty()) {
    archive.interface.resize(archive.interface.size() * 7 / 8);
    CHECK_FALSE(consume(archive));
  }
}

}  // namespace incan::publish
