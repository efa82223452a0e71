#include <doctest/doctest.h>

#include <fstream>

#include "incnsem/disassembler.hpp"
#include "incnsem/encoding.hpp"
#include "incnsem/number_rules.hpp"
#include "incnsem/package/arguments.hpp"
#include "incnsem/package/linker.hpp"
#include "incnsem/verifier.hpp"
#include "receipts/support/sha256.hpp"
#include "test/unit/incnsem/sample_module.hpp"
#include "test/unit/receipts/scratch_folder.hpp"

namespace incan::incnsem::testing {
namespace {

using doctest::Contains;
using incan::testing::ScratchFolder;

/// `pub::sample::unbox(Box) -> int`, as its package defines it or as a consumer imports it.
Module unboxing(TypeId second, bool defined) {
  Module module;
  const TypeId box = module.types.intern({TypeKind::Record, "pub::sample::Box"});
  module.types.define(box, {{kInt, second}});
  module.types.define(module.types.intern({TypeKind::Record, "Unused"}), {{kInt}});
  Function& function = module.functions.emplace_back(Function{.identity = "pub::sample::unbox",
                                                              .name = "unbox",
                                                              .registers = {box},
                                                              .parameters = {Passing::Owned},
                                                              .result = kInt});
  if (!defined) return module;
  function.code = {op(Opcode::Return, {}, {copy(r(0, {field(0)}))})};
  module.exports.push_back({{.main = FunctionId(0)}, {"unbox"}, {"box"}});
  return module;
}

std::string semantic_file_of(Module module) {
  const size_t count = module.functions.size();
  return write_semantic_file({.name = "sample",
                              .version = "1.0.0",
                              .interface_digest = sha256_hex(""),
                              .module = std::move(module),
                              .facts = std::vector<BodyFacts>(count)});
}

/// Gives the manifest's path.
std::string publish(const std::filesystem::path& folder, const std::string& bytes) {
  const std::string digest = sha256_hex(bytes);
  std::filesystem::create_directories(folder / "semantic");
  std::ofstream(folder / semantic_file_name(digest)) << bytes;
  std::ofstream(folder / "sample.incnlib")
      << to_json({.name = "sample", .version = "1.0.0", .executable = Representation{kRepresentationVersion, digest}});
  return folder / "sample.incnlib";
}

TEST_CASE("an import is linked only to a definition with its signature and its types") {
  const ScratchFolder folder;
  const std::string bytes = semantic_file_of(unboxing(kInt, true));
  CHECK(bytes.find("Unused") == std::string::npos);
  Catalog catalog;
  catalog.add(publish(folder.path(), bytes));

  Module consumer = unboxing(kInt, false);
  CHECK(verify(consumer).has_value());
  CHECK(!verify(consumer, Imports::Allowed));
  const Linked linked = link(consumer, catalog);
  CHECK(linked.module.functions.size() == 1);
  CHECK(linked.counters.declarations_decoded == 2);
  CHECK(linked.counters.content_bytes_verified == bytes.size());

  CHECK_THROWS_WITH(link(unboxing(kBool, false), catalog), Contains("another definition of `pub::sample::Box`"));
  consumer.functions[0].parameters = {Passing::Lent};
  CHECK_THROWS_WITH(link(consumer, catalog), Contains("another signature"));
  consumer.functions[0].identity = "pub::sample::absent";
  CHECK_THROWS_WITH(link(consumer, catalog),
                    "package `sample` 1.0.0 has no executable declaration of `pub::sample::absent`");
}

TEST_CASE("a package cannot lie about what it shares with its consumer") {
  Module package = unboxing(kInt, true);
  Module consumer = unboxing(kInt, false);
  const auto add_static = [](Module& module, const char* identity, const Constant& value) -> Static& {
    const Operand first{.mode = Mode::Constant, .constant = ConstantId(module.constants.size())};
    module.constants.push_back(value);
    module.functions.push_back({.identity = "first", .result = value.type, .code = {op(Opcode::Return, {}, {first})}});
    module.initialization.emplace_back(module.statics.size());
    return module.statics.emplace_back(Static{identity, value.type, FunctionId(module.functions.size() - 1)});
  };
  const Constant number{kInt, Int128{0x1000}};
  std::string refusal;
  SUBCASE("a field that is a number on one side and a pointer on the other") {
    consumer = unboxing(kStr, false);
    refusal = "another definition of `pub::sample::Box`";
  }
  SUBCASE("an enum under the name of a record") {
    const TypeId twin = consumer.functions[0].registers[0] =
        consumer.types.intern({TypeKind::Enum, "pub::sample::Box"});
    consumer.types.define(twin, {{kInt, kInt}});
    refusal = "another signature";
  }
  SUBCASE("the type of a static of the standard library") {
    add_static(package, "std::shared", number);
    add_static(consumer, "std::shared", {kStr, "text"});
    refusal = "another type for `std::shared`";
  }
  SUBCASE("a constant, which the other side takes for a variable") {
    Static& global = add_static(package, "pub::sample::LIMIT", number);
    global.constant = global.exported = true;
    consumer.statics.push_back({global.identity, kInt});
    consumer.functions.push_back(
        {.identity = "write",
         .registers = {kInt},
         .parameters = {Passing::Owned},
         .result = kInt,
         .code = {op(Opcode::Assign, testing::global(0), {copy(r(0))}), op(Opcode::Return, {}, {copy(r(0))})}});
    refusal = "a constant is written";
  }
  REQUIRE(!verify(consumer, Imports::Allowed));
  const ScratchFolder folder;
  Catalog catalog;
  catalog.add(publish(folder.path(), semantic_file_of(package)));
  CHECK_THROWS_WITH(link(consumer, catalog), Contains(refusal.c_str()));
}

TEST_CASE("a damaged semantic file is refused, or links to a valid module") {
  const ScratchFolder folder;
  const std::string bytes = semantic_file_of(Sample());
  for (size_t length = 0; length < bytes.size(); ++length)
    CHECK_THROWS_AS(SemanticFile(bytes.substr(0, length)), DecodeError);
  size_t refused = 0;
  for (size_t offset = 0; offset < bytes.size(); ++offset) {
    for (const int bits : {0x01, 0x16}) {
      std::string damaged = bytes;
      damaged[offset] = static_cast<char>(damaged[offset] ^ bits);
      Catalog catalog;
      catalog.add(publish(folder.path(), damaged));
      try {
        const Linked linked = link_all(catalog, "sample");
        CHECK(!verify(linked.module));
      } catch (const PackageError& error) {
        CHECK(error.what() == Contains("package `sample` 1.0.0"));
        ++refused;
      }
    }
  }
  CHECK(refused > bytes.size());
}

TEST_CASE("an argument must spell a value of its type") {
  TypeTable types;
  const auto accepts = [&](TypeKind kind, std::string_view text) {
    return parse_argument(types, TypeTable::scalar(kind), text).has_value();
  };
  CHECK(accepts(TypeKind::I8, "-128"));
  CHECK(accepts(TypeKind::U128, display_integer(-1, TypeKind::U128)));
  CHECK(!accepts(TypeKind::U128, "340282366920938463463374607431768211456"));
  for (const char* text : {"128", "", "-", "_1", "1_", "1__0", " 1", "1.0"}) CHECK(!accepts(TypeKind::I8, text));
  CHECK(accepts(TypeKind::Float, "inf"));
  CHECK(!accepts(TypeKind::F32, "1e39"));
  // Just above a tie between two `f32`s, and so close that the nearest double is the tie.
  const auto single = parse_scalar({TypeKind::F32}, "+1.000_00005960464477539062500001").value_or(0.0);
  CHECK(std::get<double>(single) == 1 + 0x1p-23);
  CHECK(!accepts(TypeKind::Str, "\xFF"));
  const TypeId money = types.intern({.kind = TypeKind::Decimal, .precision = 4, .scale = 2});
  CHECK(
      (parse_argument(types, money, "-1.5").value_or(Constant()).value == Constant{money, DecimalValue{-15, 1}}.value));
  for (const char* text : {"1.234", "123", "1.", ".5"}) CHECK(!parse_argument(types, money, text));
}

}  // namespace
}  // namespace incan::incnsem::testing
