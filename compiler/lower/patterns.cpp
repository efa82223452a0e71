#include "compiler/lower/patterns.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"
#include "compiler/lower/expressions.hpp"
#include "compiler/lower/places.hpp"

namespace incan::lower {
namespace {

using sem::PatternKind;

/// A Switch has a block for every variant, so it pays only where it decides about enough of them.
constexpr size_t kVariantsPerSwitchArm = 4;

size_t variant_count(const Frame& frame, TypeId type) {
  bool declared = frame.types().kind(type) == sem::TypeKind::Nominal;
  return declared ? frame.declaration.program.decl_of(type).variants.size() : 2;
}

bool binds(const Frame& frame, sem::PatternId id) {
  return frame[id].kind == PatternKind::Bind ||
         std::ranges::any_of(frame[id].parts, [&](sem::PatternId part) { return binds(frame, part); });
}

/// The alternative to try for each Or that binds a view. A view is a place, which differs between alternatives, so such
/// an arm is lowered once for each choice.
using Choices = std::map<sem::PatternId, size_t>;

void collect_choices(const Frame& frame, sem::PatternId id, Choices& choices) {
  if (frame[id].kind == PatternKind::Or && has_view(frame, id)) choices[id] = 0;
  for (sem::PatternId part : frame[id].parts) collect_choices(frame, part, choices);
}

bool next_choice(const Frame& frame, Choices& choices) {
  for (auto& [id, alternative] : choices) {
    if (++alternative < frame[id].parts.size()) return true;
    alternative = 0;
  }
  return false;
}

/// Emits the tests of one pattern, and then its bindings.
class Matcher {
 public:
  explicit Matcher(Frame& frame, Choices choices = {})
      : frame_(frame), build_(frame.build), choices_(std::move(choices)) {}

  /// Breaks to `mismatch` unless the item matches.
  void test(sem::PatternId id, const Item& item, uint32_t mismatch) {
    const sem::Pattern& pattern = frame_[id];
    switch (pattern.kind) {
      case PatternKind::Wildcard: return;
      case PatternKind::Bind: pending_.emplace_back(sem::LocalId(pattern.index), item); return;
      case PatternKind::Constant: return test_constant(pattern, item.place, mismatch);
      case PatternKind::Record:
        for (uint32_t i = 0; i < pattern.parts.size(); ++i) {
          if (item.parts.empty())
            test_part(pattern.parts[i], ir::field_of(item.place, i), mismatch);
          else
            test(pattern.parts[i], item.parts[i], mismatch);
        }
        return;
      case PatternKind::Variant:
        test_variant(item.place, pattern.type, pattern.index, mismatch);
        return test_payload(pattern, item.place, mismatch);
      case PatternKind::Member:
      case PatternKind::Subset: return test_union(pattern, item.place, mismatch);
      case PatternKind::Or: return test_alternatives(id, item, mismatch);
    }
  }

  /// As `test`, for a Variant pattern whose variant the place is known to hold.
  void test_payload(const sem::Pattern& pattern, const ir::Place& place, uint32_t mismatch) {
    for (uint32_t i = 0; i < pattern.parts.size(); ++i) {
      test_part(pattern.parts[i], ir::payload_of(place, pattern.index, i), mismatch);
    }
  }

  void bind() {
    flush();
    for (auto [variable, local] : copies_) frame_.keep_until_scope_ends(local);
  }

 private:
  void test_part(sem::PatternId id, ir::Place place, uint32_t mismatch) {
    test(id, {frame_[id].type, std::move(place)}, mismatch);
  }

  void require(ir::LocalId condition, uint32_t mismatch) {
    build_.if_else(
        ir::read(condition), [] {}, [&] { build_.break_out(mismatch); });
  }

  void require_equal(ir::Operand actual, ir::Operand expected, uint32_t mismatch) {
    require(build_.compute(ir::Op::Equal, sem::kBool, {std::move(actual), std::move(expected)}), mismatch);
  }

  void test_constant(const sem::Pattern& pattern, const ir::Place& place, uint32_t mismatch) {
    const ir::Literal& value = frame_.declaration.source.constants[pattern.index];
    if (std::holds_alternative<std::monostate>(value)) return;
    require_equal(ir::read(place), ir::Constant{pattern.type, value}, mismatch);
  }

  void test_variant(const ir::Place& place, TypeId type, uint32_t wanted, uint32_t mismatch) {
    size_t count = variant_count(frame_, type);
    if (count > kVariantsPerSwitchArm) {
      ir::LocalId tag = build_.compute(ir::Op::Tag, sem::kInt, {ir::read(place)});
      return require_equal(ir::read(tag), ir::int_constant(wanted), mismatch);
    }
    build_.switch_on(ir::read(place), count, [&](uint32_t variant) {
      if (variant != wanted) build_.break_out(mismatch);
    });
  }

  /// Which variant a member is, or whether the type is still a union at all, is known only after instantiation.
  void test_union(const sem::Pattern& pattern, ir::Place place, uint32_t mismatch) {
    TypeId whole = pattern.type;
    TypeId wanted = frame_[pattern.parts[0]].type;
    if (frame_.types().kind(whole) == sem::TypeKind::Option && frame_.types().kind(wanted) != sem::TypeKind::Option) {
      test_variant(place, whole, incnsem::kSomeVariant, mismatch);
      place = ir::payload_of(std::move(place), incnsem::kSomeVariant);
      whole = frame_.types().argument(whole);
    }
    if (frame_.types().thawed(whole) == frame_.types().thawed(wanted)) {
      return test_part(pattern.parts[0], std::move(place), mismatch);
    }
    auto operation = [&](std::string_view name, TypeId result) {
      sem::FunctionId function = frame_.declaration.library.function("core.operations", name);
      return build_.compute(ir::Op::Call, result, {ir::read(place)},
                            frame_.declaration.callee({function, {whole, wanted}}));
    };
    require(operation("is_instance", sem::kBool), mismatch);
    bool is_member = pattern.kind == PatternKind::Member;
    test_part(pattern.parts[0], is_member ? member_of(place, wanted) : ir::place_of(operation("convert", wanted)),
              mismatch);
  }

  void test_alternatives(sem::PatternId id, const Item& item, uint32_t mismatch) {
    const std::vector<sem::PatternId>& alternatives = frame_[id].parts;
    if (auto chosen = choices_.find(id); chosen != choices_.end()) {
      return test(alternatives[chosen->second], item, mismatch);
    }
    auto outer = std::exchange(pending_, {});
    build_.block([&](uint32_t matched) {
      for (sem::PatternId alternative : alternatives) {
        build_.block([&](uint32_t next) {
          test(alternative, item, next);
          flush();
          build_.break_out(matched);
        });
      }
      build_.break_out(mismatch);
    });
    pending_ = std::move(outer);
  }

  void flush() {
    for (auto& [variable, item] : std::exchange(pending_, {})) {
      const sem::Local& declared = frame_[variable];
      if (declared.is_view && declared.kind != sem::LocalKind::Binding) {
        frame_.declare_view(variable, std::move(item));
        continue;
      }
      auto [copy, is_new] = copies_.try_emplace(variable);
      if (is_new) copy->second = frame_.declare(variable);
      build_.assign(ir::place_of(copy->second), ir::read(locate(frame_, item)));
    }
  }

  Frame& frame_;
  ir::Builder& build_;
  Choices choices_;
  std::vector<std::pair<sem::LocalId, Item>> pending_;
  std::map<sem::LocalId, ir::LocalId> copies_;
};

/// Tries the arms of a match in order, with one Switch for each run of arms that start with a variant.
class MatchLowering {
 public:
  MatchLowering(Frame& frame, const sem::Expr& match, Destination destination)
      : frame_(frame), match_(match), destination_(destination), subject_(locate_subject()) {}

  void run() {
    frame_.build.block([&](uint32_t done) {
      done_ = done;
      for (size_t arm = 0; arm < match_.patterns.size() && frame_.build.reachable();) arm = lower_run(arm);
      frame_.build.span = match_.span;
      if (match_.type != sem::kUnit) frame_.build.fail(ir::str_constant("no arm matches the value"));
    });
  }

 private:
  const sem::Pattern& pattern(size_t arm) const { return frame_[match_.patterns[arm]]; }
  sem::ExprId guard(size_t arm) const { return match_.operands[1 + 2 * arm]; }
  sem::ExprId body(size_t arm) const { return match_.operands[2 + 2 * arm]; }
  const sem::Expr& subject() const { return frame_[match_.operands[0]]; }

  Item locate_subject() {
    sem::ExprId id = match_.operands[0];
    ir::Place place = is_place(subject()) ? locate(frame_, id) : ir::place_of(evaluate_into_temporary(frame_, id));
    frame_.build.span = subject().span;
    Effects guards;
    bool viewed = false;
    for (size_t arm = 0; arm < match_.patterns.size(); ++arm) {
      guards |= frame_.effects(guard(arm));
      viewed |= has_view(frame_, match_.patterns[arm]);
    }
    // A subject that is out of range must fail even where the first pattern would not look at it.
    bool read_at_once = !match_.patterns.empty() && pattern(0).kind == PatternKind::Variant;
    if (viewed) {
      pin_positions(frame_, place);
    } else if (frame_.can_change(place, guards) || (ir::can_fail(place) && !read_at_once)) {
      place = ir::place_of(frame_.build.copy(subject().type, ir::read(place)));
    }
    return {subject().type, std::move(place)};
  }

  /// Lowers one or more arms, and gives the first that is left.
  size_t lower_run(size_t first) {
    size_t end = first;
    while (end < match_.patterns.size() && pattern(end).kind == PatternKind::Variant) ++end;
    size_t count = end > first ? variant_count(frame_, pattern(first).type) : 0;
    if (end == first || (end - first) * kVariantsPerSwitchArm < count) {
      end = std::max(end, first + 1);
      for (size_t arm = first; arm < end; ++arm) lower_arm(arm, false);
      return end;
    }
    std::vector<std::vector<size_t>> arms_by_variant(count);
    for (size_t arm = first; arm < end; ++arm) arms_by_variant[pattern(arm).index].push_back(arm);
    frame_.build.span = subject().span;
    frame_.build.switch_on(ir::read(subject_.place), count, [&](uint32_t variant) {
      for (size_t arm : arms_by_variant[variant]) lower_arm(arm, true);
    });
    return end;
  }

  void lower_arm(size_t arm, bool variant_is_known) {
    Choices choices;
    collect_choices(frame_, match_.patterns[arm], choices);
    frame_.build.block([&](uint32_t next_arm) {
      if (choices.empty()) return try_arm(arm, variant_is_known, Matcher(frame_), next_arm, next_arm);
      do {
        frame_.build.block(
            [&](uint32_t next) { try_arm(arm, variant_is_known, Matcher(frame_, choices), next, next_arm); });
      } while (next_choice(frame_, choices));
    });
  }

  void try_arm(size_t arm, bool variant_is_known, Matcher matcher, uint32_t mismatch, uint32_t next_arm) {
    Exit refused = frame_.exit_to(next_arm);
    frame_.build.span = subject().span;
    if (variant_is_known)
      matcher.test_payload(pattern(arm), subject_.place, mismatch);
    else
      matcher.test(match_.patterns[arm], subject_, mismatch);
    frame_.scope([&] {
      // In `match await semaphore.acquire()`, an arm holds the permit even if it does not name it.
      if (subject().kind == sem::ExprKind::Await && !binds(frame_, match_.patterns[arm])) {
        frame_.keep_until_scope_ends(subject_.place.local);
      }
      matcher.bind();
      if (guard(arm)) jump_if(frame_, guard(arm), false, refused);
      lower_into(frame_, body(arm), destination_);
    });
    frame_.build.break_out(done_);
  }

  Frame& frame_;
  const sem::Expr& match_;
  Destination destination_;
  Item subject_;
  uint32_t done_ = 0;
};

}  // namespace

bool has_view(const Frame& frame, sem::PatternId id) {
  const sem::Pattern& pattern = frame[id];
  if (pattern.kind == PatternKind::Bind) return frame[sem::LocalId(pattern.index)].is_view;
  return std::ranges::any_of(pattern.parts, [&](sem::PatternId part) { return has_view(frame, part); });
}

void bind_pattern(Frame& frame, sem::PatternId id, const Item& item) {
  constexpr uint32_t kCannotMismatch = 0;
  Matcher matcher(frame);
  matcher.test(id, item, kCannotMismatch);
  matcher.bind();
}

void lower_let(Frame& frame, const sem::Expr& expr) {
  const sem::Pattern& pattern = frame[expr.patterns[0]];
  sem::ExprId value = expr.operands[0];
  if (pattern.kind == PatternKind::Wildcard) return lower_into(frame, value, Destination());
  if (pattern.kind != PatternKind::Bind) {
    return bind_pattern(frame, expr.patterns[0], {pattern.type, ir::place_of(evaluate_into_temporary(frame, value))});
  }
  sem::LocalId variable(pattern.index);
  if (frame[variable].alias_of) return frame.declare_alias(variable);
  ir::LocalId local = frame.declare(variable);
  lower_into(frame, value, Destination::in(local));
  frame.keep_until_scope_ends(local);
}

void lower_match(Frame& frame, const sem::Expr& expr, Destination destination) {
  MatchLowering(frame, expr, destination).run();
}

}  // namespace incan::lower
