#include <algorithm>
#include <array>

#include "compiler/optimize/facts.hpp"
#include "compiler/optimize/passes.hpp"

// One walk in program order. A clock ticks at each write, and what was learnt about a local holds until that local, or
// one that it was made from, is written, or until the walk leaves the branch in which it was learnt. A loop counts as
// writing, on entry, everything that it writes.
namespace incan::optimize {
namespace {

using incnsem::TypeKind;
using ir::Op;

constexpr size_t kRememberedResults = 4;
constexpr uint32_t kNever = UINT32_MAX;
constexpr int kDeepestKey = 3;

class Propagation {
 public:
  Propagation(const ir::Program& program, const Releases& releases, ir::Body& body)
      : program_(program),
        releases_(releases),
        body_(body),
        facts_(body.locals.size()),
        written_at_(body.locals.size()),
        computed_from_(body.locals.size()),
        first_break_(body.label_count, kNever) {}

  bool run() {
    for (ir::Statement& statement : body_.statements) visit(statement);
    return progress_;
  }

 private:
  struct Fact {
    const ir::Statement* definition = nullptr;
    std::optional<uint32_t> variant;
    uint32_t since = 0;
  };

  void write(ir::LocalId local) { written_at_[local.index] = ++clock_; }

  void learn(ir::LocalId local, Fact fact) { trail_.emplace_back(local, std::exchange(facts_[local.index], fact)); }

  void forget_after(uint32_t time) {
    for (; !trail_.empty() && facts_[trail_.back().first.index].since > time; trail_.pop_back()) {
      facts_[trail_.back().first.index] = trail_.back().second;
    }
  }

  Fact fact_of(ir::LocalId local) const {
    return local && written_at_[local.index] <= facts_[local.index].since ? facts_[local.index] : Fact();
  }

  /// Whether an operand of the fact's definition still has the same value, and is as cheap to use as the copy.
  bool can_reuse(const Fact& fact, const ir::Operand& operand) const {
    const auto* read = std::get_if<ir::Read>(&operand);
    if (!read) return true;
    const ir::Place& place = read->place;
    if (place.global ? !program_.statics[place.global].constant : written_at_[place.local.index] >= fact.since)
      return false;
    if (std::ranges::any_of(place.path, [](const ir::Step& step) { return bool(step.position); })) return false;
    if (releases_.matters(body_, place.local)) return false;
    bool in_register = place.local && !is_lent_parameter(body_, place.local);
    if (in_register && place.path.empty()) return true;
    if (in_register && has_only_fields(place) && !program_.types.is_managed(body_[place.local].type)) return true;
    // Keeping any other local alive for the sake of one part would leave its other parts shared, and so copied when
    // they are next changed.
    bool outlives_copy = place.global || place.local.index < body_.parameter_count;
    return outlives_copy && program_.types[type_of(program_, body_, place)].kind >= TypeKind::Str;
  }

  /// Whether the copy is changed in place, and the source is a parameter that one more use would keep from moving.
  bool would_keep_shared(ir::LocalId copy, const ir::Operand& source) const {
    const auto* read = std::get_if<ir::Read>(&source);
    if (!read || read->place.local.index >= body_.parameter_count || !program_.types.is_managed(body_[copy].type))
      return false;
    if (changed_in_place_.empty()) {
      changed_in_place_.resize(body_.locals.size());
      ir::for_each_statement(body_.statements, [&](const ir::Statement& statement) {
        for_each_changed(statement, [&](ir::LocalId local) { changed_in_place_[local.index] = true; });
      });
    }
    return changed_in_place_[copy.index];
  }

  /// Replaces the start of the place by what it was made from. Tells whether another step might succeed.
  bool shorten(ir::Operand& operand) const {
    auto* read = std::get_if<ir::Read>(&operand);
    if (!read) return false;
    std::vector<ir::Step>& path = read->place.path;
    const ir::Constant* literal = read->place.global ? literal_of(program_, read->place.global) : nullptr;
    if (literal && path.empty()) {
      operand = *literal;
      return false;
    }
    Fact fact = fact_of(read->place.local);
    if (!fact.definition) return false;
    Op op = fact.definition->op;
    bool takes_part =
        !path.empty() && (op == Op::MakeRecord || (op == Op::MakeVariant && path[0].variant == fact.variant));
    if (op != Op::Use && !takes_part) return false;
    const ir::Operand& source = fact.definition->operands[takes_part ? path[0].index : 0];
    if (!can_reuse(fact, source) || would_keep_shared(read->place.local, source)) return false;
    if (std::holds_alternative<ir::Constant>(source)) {
      if (path.size() == size_t{takes_part}) operand = source;
      return false;
    }
    ir::Place place = std::get<ir::Read>(source).place;
    place.path.insert(place.path.end(), path.begin() + takes_part, path.end());
    read->place = std::move(place);
    return true;
  }

  void substitute(ir::Statement& statement) const {
    for (ir::Operand& operand : statement.operands) {
      while (!ir::is_lent(operand) && shorten(operand)) {
      }
    }
    ir::for_each_place(statement, [&](ir::Place& place) {
      for (ir::Step& step : place.path) {
        if (ir::LocalId source = ir::local_of(origin(step.position, Op::Use))) step.position = source;
      }
    });
  }

  /// An operand of the local's definition, if that is an `op` and the operand can be reused. Otherwise the unit.
  ir::Operand origin(ir::LocalId local, Op op, size_t operand = 0) const {
    Fact fact = fact_of(local);
    bool known = fact.definition && fact.definition->op == op && can_reuse(fact, fact.definition->operands[operand]);
    return known ? fact.definition->operands[operand] : ir::unit_constant();
  }

  static std::optional<Int128> integer_of(const ir::Operand& operand) {
    const auto* constant = std::get_if<ir::Constant>(&operand);
    const auto* integer = constant ? std::get_if<Int128>(&constant->value) : nullptr;
    return integer ? std::optional(*integer) : std::nullopt;
  }

  void call_known_closure(ir::Statement& call) {
    Fact fact = fact_of(ir::local_of(call.operands[0]));
    if (!fact.definition || fact.definition->op != Op::MakeClosure) return;
    const std::vector<ir::Operand>& captures = fact.definition->operands;
    if (!std::ranges::all_of(captures, [&](const ir::Operand& capture) { return can_reuse(fact, capture); })) return;
    call.op = Op::Call;
    call.index = fact.definition->index;
    call.operands.insert(call.operands.erase(call.operands.begin()), captures.begin(), captures.end());
    progress_ = true;
  }

  /// Makes a branch test what its condition was computed from: `not c`, or the tag of an enum of two variants.
  void look_through_condition(ir::Statement& branch) const {
    while (ir::LocalId negated = ir::local_of(origin(ir::local_of(branch.operands[0]), Op::Not))) {
      branch.operands[0] = ir::read(negated, branch.span);
      std::swap(branch.blocks[0], branch.blocks[1]);
    }
    ir::LocalId condition = ir::local_of(branch.operands[0]);
    for (Op comparison : {Op::Equal, Op::NotEqual}) {
      ir::LocalId subject = ir::local_of(origin(ir::local_of(origin(condition, comparison)), Op::Tag));
      std::optional<Int128> variant = integer_of(origin(condition, comparison, 1));
      if (!subject || !variant || program_.types.variants(body_[subject].type).size() != 2) continue;
      branch.op = Op::Switch;
      branch.operands[0] = ir::read(subject, branch.span);
      if ((*variant == 0) != (comparison == Op::Equal)) std::swap(branch.blocks[0], branch.blocks[1]);
    }
  }

  void take_arm(ir::Statement& branch, size_t arm) {
    branch = make_block(branch, body_.label_count++, std::move(branch.blocks[arm]));
    first_break_.push_back(kNever);
    progress_ = true;
  }

  void simplify(ir::Statement& statement) {
    if (statement.op == Op::CallValue) return call_known_closure(statement);
    if (statement.op == Op::If) look_through_condition(statement);
    if (statement.operands.empty()) return;
    const ir::Operand& first = statement.operands[0];
    std::optional<uint32_t> variant = fact_of(ir::local_of(first)).variant;
    if (statement.op == Op::Switch && variant) return take_arm(statement, *variant);
    if (statement.op == Op::If && integer_of(first)) return take_arm(statement, *integer_of(first) != 0 ? 0 : 1);
    ir::LocalId target = defined_by(statement);
    if (!target) return;
    ir::TypeId type = body_[target].type;
    if (statement.op == Op::Tag && variant) {
      statement = make_copy(statement, target, ir::int_constant(*variant));
    } else if (std::optional<ir::Literal> value = fold_constants(program_, statement, type)) {
      statement = make_copy(statement, target, ir::Constant{type, std::move(*value)});
    } else if (statement.op == Op::Cast ? type_of(program_, body_, first) == type
                                        : statement.op == Op::Concat && statement.operands.size() == 1) {
      statement.op = Op::Use;
    }
  }

  /// Whether two operands gave the same value when they were read, at those times. Up to `depth` definitions are looked
  /// through, which finds a key that is spelt out twice.
  bool same_value(const ir::Operand& a, uint32_t a_since, const ir::Operand& b, uint32_t b_since, int depth) const {
    if (const auto* constant = std::get_if<ir::Constant>(&a)) {
      // Not floats, among which equal values can differ in sign.
      const auto* other = std::get_if<ir::Constant>(&b);
      return other && constant->type == other->type && constant->value == other->value &&
             !holds_alternative<double>(other->value);
    }
    if (!std::holds_alternative<ir::Read>(b)) return false;
    const ir::Place& place = std::get<ir::Read>(a).place;
    auto unchanged = [&](ir::LocalId local) { return !local || written_at_[local.index] < std::min(a_since, b_since); };
    if (place == std::get<ir::Read>(b).place) {
      return !place.global && unchanged(place.local) && std::ranges::all_of(place.path, unchanged, &ir::Step::position);
    }
    if (depth == 0) return false;
    Fact left = origin_before(a, a_since);
    Fact right = origin_before(b, b_since);
    if (left.definition && left.definition->op == Op::Use)
      return same_value(left.definition->operands[0], left.since, b, b_since, depth - 1);
    if (right.definition && right.definition->op == Op::Use)
      return same_value(a, a_since, right.definition->operands[0], right.since, depth - 1);
    return left.definition && right.definition && same_operation(left, *right.definition, right.since, depth - 1);
  }

  /// What made the operand, if that is a whole local which has been the same since before that time.
  Fact origin_before(const ir::Operand& operand, uint32_t time) const {
    Fact fact = fact_of(ir::local_of(operand));
    bool repeatable =
        fact.definition && (fact.definition->op != Op::Intrinsic || is_pure(program_, body_, *fact.definition));
    return repeatable && fact.since < time ? fact : Fact();
  }

  bool same_operation(const Fact& fact, const ir::Statement& other, uint32_t other_since, int depth) const {
    const ir::Statement& earlier = *fact.definition;
    auto same = [&](const ir::Operand& a, const ir::Operand& b) {
      return same_value(a, fact.since, b, other_since, depth);
    };
    return earlier.op == other.op && earlier.index == other.index &&
           body_[earlier.target->local].type == body_[other.target->local].type &&
           std::ranges::equal(earlier.operands, other.operands, same);
  }

  /// An operation that succeeded once would give the same again, so it need not be one that cannot fail.
  void reuse_earlier_result(ir::Statement& statement) {
    ir::LocalId target = defined_by(statement);
    if (!target || statement.operands.empty() || program_.types[body_[target].type].kind >= TypeKind::Str) return;
    bool repeatable = statement.op == Op::Intrinsic ? is_pure(program_, body_, statement)
                                                    : statement.op <= Op::BitNot || statement.op == Op::Length;
    const auto* first = std::get_if<ir::Read>(statement.operands.data());
    if (!repeatable || !first || !first->place.local || (statement.op == Op::Use && !ir::can_fail(first->place)))
      return;
    auto& candidates = computed_from_[first->place.local.index];
    for (ir::LocalId candidate : candidates) {
      Fact fact = fact_of(candidate);
      if (fact.definition &&
          same_operation(fact, statement, clock_ + 1, statement.op == Op::Intrinsic ? kDeepestKey : 0)) {
        statement = make_copy(statement, target, ir::read(candidate, statement.span));
        return;
      }
    }
    std::shift_right(candidates.begin(), candidates.end(), 1);
    candidates.front() = target;
  }

  void visit(ir::Statement& statement) {
    // Reading a copy of what the statement changes in place would make that a change to a shared value.
    for_each_changed(statement, [&](ir::LocalId local) { write(local); });
    substitute(statement);
    simplify(statement);
    reuse_earlier_result(statement);
    if (statement.op == Op::Break) first_break_[statement.index] = std::min(first_break_[statement.index], clock_);
    if (ir::is_loop(statement.op)) for_each_written(statement.blocks[0], [&](ir::LocalId local) { write(local); });
    if (ir::LocalId target = defined_by(statement)) define(target, statement);

    for (uint32_t arm = 0; arm < statement.blocks.size(); ++arm) {
      uint32_t start = clock_;
      ir::LocalId subject = statement.op == Op::Switch ? ir::local_of(statement.operands[0]) : ir::LocalId();
      if (subject) learn(subject, {.variant = arm, .since = ++clock_});
      for (ir::Statement& nested : statement.blocks[arm]) visit(nested);
      // What a Block learnt before its first Break, and still knows, holds on every way out.
      forget_after(statement.op == Op::Block ? first_break_[statement.index] : start);
    }
  }

  void define(ir::LocalId target, const ir::Statement& statement) {
    write(target);
    if (statement.op > Op::Length && statement.op != Op::Intrinsic) return;
    Fact fact{.definition = &statement, .since = clock_};
    if (statement.op == Op::MakeVariant) fact.variant = statement.index;
    learn(target, fact);
  }

  const ir::Program& program_;
  const Releases& releases_;
  ir::Body& body_;
  std::vector<Fact> facts_;
  std::vector<std::pair<ir::LocalId, Fact>> trail_;  ///< What each `learn` replaced.
  std::vector<uint32_t> written_at_;
  /// For each local, the latest targets of operations whose first operand is rooted in it.
  std::vector<std::array<ir::LocalId, kRememberedResults>> computed_from_;
  std::vector<uint32_t> first_break_;           ///< The time of each label's.
  mutable std::vector<bool> changed_in_place_;  ///< Filled when it is first needed.
  uint32_t clock_ = 0;
  bool progress_ = false;
};

}  // namespace

bool propagate_values(const ir::Program& program, const Releases& releases, ir::Body& body) {
  return Propagation(program, releases, body).run();
}

const ir::Constant* literal_of(const ir::Program& program, ir::StaticId global) {
  if (!program.statics[global].constant || program.statics[global].imported) return nullptr;
  const ir::Block& statements = program.functions[program.statics[global].initializer].body.statements;
  bool only_returns = !statements.empty() && statements[0].op == Op::Return;
  return only_returns ? std::get_if<ir::Constant>(statements[0].operands.data()) : nullptr;
}

}  // namespace incan::optimize
