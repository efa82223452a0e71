#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "compiler/rules/passes.hpp"

namespace incan::rules {
namespace {

using namespace sem;

constexpr unsigned kWidth = 4;

/// A pattern for a tuple of bools: those whose bit is in `tested` must equal their bit of `wanted`.
struct Arm {
  unsigned tested = 0;
  unsigned wanted = 0;
};

bool is_accepted(const std::vector<Arm>& arms) {
  Program program;
  const TypeId tuple = program.types.make(TypeKind::Tuple, std::vector(kWidth, kBool));
  auto body = std::make_unique<Body>();
  body->constants = {Int128{0}, Int128{1}};
  Expr match{.kind = ExprKind::Match, .type = kUnit, .operands = {body->exprs.add({ExprKind::Constant, tuple})}};
  for (const Arm& arm : arms) {
    Pattern whole{PatternKind::Record, tuple};
    for (unsigned bit = 0; bit < kWidth; ++bit) {
      const PatternKind kind = ((arm.tested >> bit) & 1U) != 0 ? PatternKind::Constant : PatternKind::Wildcard;
      whole.parts.push_back(body->patterns.add({kind, kBool, {}, (arm.wanted >> bit) & 1U}));
    }
    match.patterns.push_back(body->patterns.add(whole));
    match.operands.insert(match.operands.end(), {ExprId(), body->exprs.add({ExprKind::Block, kUnit})});
  }
  body->root = body->exprs.add(match);
  Diagnostics diagnostics;
  check_exhaustiveness(BodyMap(program, program.functions.add({.body = std::move(body)})), diagnostics);
  return diagnostics.error_count() == 0;
}

bool covers_every_value(const std::vector<Arm>& arms) {
  for (unsigned value = 0; value < 1U << kWidth; ++value) {
    const auto matches = [&](const Arm& arm) { return ((value ^ arm.wanted) & arm.tested) == 0; };
    if (std::none_of(arms.begin(), arms.end(), matches)) return false;
  }
  return true;
}

TEST_CASE("exhaustiveness agrees with trying every value") {
  std::mt19937 random(1);
  int accepted = 0;
  constexpr int kRounds = 500;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Arm> arms(1 + random() % 12);
    for (Arm& arm : arms) arm = {static_cast<unsigned>(1 + random() % 15), static_cast<unsigned>(random() % 16)};
    const bool expected = covers_every_value(arms);
    REQUIRE(is_accepted(arms) == expected);
    accepted += expected ? 1 : 0;
  }
  CHECK(accepted > kRounds / 10);
  CHECK(accepted < kRounds * 9 / 10);
}

}  // namespace
}  // namespace incan::rules
