#include "compiler/ir/validator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/printer.hpp"
#include "compiler/ir/walk.hpp"
#include "incnsem/verify/checks.hpp"

namespace incan::ir {
namespace {

using incnsem::TypeKind;

struct Fault : std::runtime_error {
  Fault(const Statement& statement, std::string_view what)
      : std::runtime_error(fmt::format("`{}` at byte {}: {}", name_of(statement.op), statement.span.start, what)) {}
};

bool fits_its_type(const incnsem::TypeTable& types, const Constant& constant) {
  const auto stored = [&]<class T>(const T& value) -> incnsem::Constant {
    if constexpr (std::is_same_v<T, Decimal>) {
      return {constant.type, incnsem::DecimalValue{value.coefficient, value.written_scale}};
    } else {
      return {constant.type, value};
    }
  };
  return incnsem::checks::fits_its_type(types, std::visit(stored, constant.value));
}

/// Checks one statement's shape and types.
class TypeCheck {
 public:
  TypeCheck(const Program& program, const Body& body, const Statement& statement)
      : program_(program), types_(program.types), body_(body), statement_(statement) {}

  void run() {
    for_each_place(statement_, [&](const Place& place) { check_place(place); });
    for (const Operand& operand : statement_.operands) {
      const auto* constant = std::get_if<Constant>(&operand);
      require(!constant || fits_its_type(types_, *constant), "a constant is not of its type");
      operands_.push_back(type_of(program_, body_, operand));
    }
    if (statement_.target) {
      require(statement_.op == Op::Use || statement_.target->is_local(), "the target is not a whole local");
      check_written(*statement_.target);
      target_ = type_of(program_, body_, *statement_.target);
    }
    check_lending();
    require(statement_.op > Op::Intrinsic || statement_.blocks.empty(), "unexpected blocks");
    if (statement_.op <= Op::Length) {
      require(bool(target_), "no target");
      statement_.op <= Op::Cast ? check_scalar() : check_aggregate();
    } else {
      statement_.op <= Op::Intrinsic ? check_call() : check_control();
    }
  }

 private:
  void require(bool condition, std::string_view what) const {
    if (!condition) throw Fault(statement_, what);
  }
  void same(TypeId actual, TypeId expected) const {
    if (actual == expected) return;
    throw Fault(statement_, fmt::format("expected {}, found {}", types_.display(expected), types_.display(actual)));
  }
  void takes(const std::vector<TypeId>& expected) const {
    require(operands_.size() == expected.size(), "wrong number of operands");
    for (size_t i = 0; i < expected.size(); ++i) same(operands_[i], expected[i]);
  }
  TypeId first() const {
    require(!operands_.empty(), "no operand");
    return operands_[0];
  }
  TypeKind kind_of_only_operand() const {
    takes({first()});
    return kind(first());
  }
  TypeKind kind(TypeId type) const { return types_[type].kind; }

  void check_place(const Place& place) const {
    require(bool(place.local) != bool(place.global), "a place needs exactly one root");
    require(place.local ? place.local.index < body_.locals.size() : place.global.index < program_.statics.size(),
            "unknown root");
    TypeId type = place.local ? body_[place.local].type : program_.statics[place.global].type;
    for (const Step& step : place.path) {
      require(step.kind <= Step::Kind::Value, "a generic step");
      if (step.kind <= Step::Kind::Payload) {
        require(kind(type) == (step.kind == Step::Kind::Field ? TypeKind::Record : TypeKind::Enum), "has no fields");
        const auto& variants = types_.variants(type);
        require(step.variant < variants.size() && step.index < variants[step.variant].size(), "unknown field");
        require(!step.position, "a field takes no position");
      } else {
        require(kind(type) == (step.kind == Step::Kind::Element ? TypeKind::List : TypeKind::Dict), "has no items");
        require(step.position.index < body_.locals.size(), "unknown position");
        same(body_[step.position].type, kIntType);
      }
      type = type_after(types_, type, step);
    }
  }

  void check_written(const Place& place) const {
    require(!place.global || !program_.statics[place.global].constant, "changes a constant");
    for (const Step& step : place.path) require(step.kind != Step::Kind::Key, "changes a key");
  }

  void check_lending() const {
    for (const Operand& operand : statement_.operands) {
      if (!is_lent(operand)) continue;
      const Read& lent = std::get<Read>(operand);
      require((statement_.op >= Op::Call && statement_.op <= Op::Intrinsic) || statement_.op == Op::Next,
              "lends outside a call");
      check_written(lent.place);
      for_each_read(statement_, [&](const Read& other) {
        require(&other == &lent || !may_overlap(other.place, lent.place), "a lent place overlaps another operand");
      });
    }
  }

  void check_scalar() const {
    TypeId a = first();
    Op op = statement_.op;
    if (op >= Op::Equal && op <= Op::GreaterEqual) {
      require(kind(a) >= TypeKind::Bool && kind(a) <= TypeKind::Str, "not comparable");
      takes({a, a});
      return same(target_, kBoolType);
    }
    if (op == Op::Cast) {
      takes({a});
      if (kind(a) == TypeKind::Decimal) return require(kind(target_) == TypeKind::Decimal, "not a decimal");
      return require((a == kBoolType || is_number(kind(a))) && is_number(kind(target_)), "not a number");
    }
    require(((op < Op::BitAnd || op > Op::ShiftRight) && op != Op::BitNot) || is_integer(kind(a)), "not an integer");
    require(op == Op::Use || (op == Op::Not ? a == kBoolType : is_number(kind(a))), "unsuitable operand");
    bool counted = op == Op::ShiftLeft || op == Op::ShiftRight || (op == Op::Power && is_integer(kind(a)));
    op == Op::Use || op >= Op::Negate ? takes({a}) : takes({a, counted ? kIntType : a});
    same(target_, op == Op::Divide && is_integer(kind(a)) ? incnsem::TypeTable::scalar(TypeKind::Float) : a);
  }

  const Body& callee() const {
    require(statement_.index < program_.functions.size(), "unknown function");
    return program_.functions[FunctionId(statement_.index)].body;
  }

  void check_closure() const {
    const Body& function = callee();
    const incnsem::Type& type = types_[target_];
    require(type.kind == TypeKind::Function, "not a function");
    const size_t captures = operands_.size();
    require(captures == function.capture_count && captures + type.arguments.size() - 1 == function.parameter_count,
            "wrong number of captures");
    for (size_t i = 0; i < function.parameter_count; ++i) {
      same(i < captures ? operands_[i] : type.arguments[i - captures], function.locals[i].type);
      require((function.locals[i].passing == Passing::Lent) == (i >= captures && type.lent[i - captures]),
              "a parameter is not passed as the function's type says");
    }
    same(type.arguments.back(), function.result);
  }

  void check_aggregate() const {
    switch (statement_.op) {
      case Op::MakeRecord:
        require(kind(target_) == TypeKind::Record, "not a record");
        return takes(types_.variants(target_)[0]);
      case Op::MakeVariant:
        require(kind(target_) == TypeKind::Enum && statement_.index < types_.variants(target_).size(), "no variant");
        return takes(types_.variants(target_)[statement_.index]);
      case Op::MakeList:
        require(kind(target_) == TypeKind::List, "not a list");
        return takes(std::vector(operands_.size(), types_[target_].arguments[0]));
      case Op::MakeClosure: return check_closure();
      case Op::Concat: takes(std::vector(operands_.size(), kStrType)); return same(target_, kStrType);
      case Op::Tag: require(kind_of_only_operand() == TypeKind::Enum, "not an enum"); return same(target_, kIntType);
      default:
        require(kind_of_only_operand() >= TypeKind::Str && kind(first()) <= TypeKind::Dict, "has no length");
        return same(target_, kIntType);
    }
  }

  void passes(size_t operand, bool lent) const {
    require(is_lent(statement_.operands[operand]) == lent, "an argument and its parameter differ in being lent");
  }

  void check_call() const {
    if (statement_.op == Op::Intrinsic) {
      auto intrinsic = static_cast<incnsem::Intrinsic>(statement_.index);
      auto parameters = incnsem::parameters_of(intrinsic);
      require(parameters.size() == operands_.size(), "wrong number of operands");
      for (size_t i = 0; i < parameters.size(); ++i) passes(i, parameters[i] == Passing::Lent);
      if (target_) return require(incnsem::accepts(types_, intrinsic, operands_, target_), name_of(intrinsic));
      const std::optional<incnsem::Type> implied = incnsem::result_of(types_, intrinsic, operands_);
      const TypeId result = implied ? types_.find(*implied) : TypeId();
      return require(implied && (!result || incnsem::accepts(types_, intrinsic, operands_, result)),
                     name_of(intrinsic));
    }
    if (statement_.op == Op::CallValue) {
      const incnsem::Type& type = types_[first()];
      require(type.kind == TypeKind::Function && type.arguments.size() == operands_.size(), "not such a function");
      passes(0, false);
      for (size_t i = 0; i + 1 < operands_.size(); ++i) {
        same(operands_[i + 1], type.arguments[i]);
        passes(i + 1, i < type.lent.size() && type.lent[i]);
      }
      if (target_) same(target_, type.arguments.back());
      return;
    }
    const Body& function = callee();
    require(operands_.size() == function.parameter_count, "wrong number of operands");
    for (size_t i = 0; i < operands_.size(); ++i) {
      same(operands_[i], function.locals[i].type);
      passes(i, function.locals[i].passing == Passing::Lent);
    }
    if (statement_.op == Op::CallCatching) {
      require(target_ && types_.variants(target_) == std::vector<incnsem::Fields>{{}, {kStrType}}, "no message");
      return same(function.result, kUnitType);
    }
    if (target_) same(target_, function.result);
  }

  void check_control() const {
    bool generator = body_.kind == BodyKind::Generator;
    size_t blocks = has_label(statement_.op) || statement_.op == Op::Next ? 1 : 0;
    require(!target_ || statement_.op == Op::Next || statement_.op == Op::ForRange, "unexpected target");
    switch (statement_.op) {
      case Op::Drop:
        takes({first()});
        require(bool(local_of(statement_.operands[0])), "not a whole local");
        break;
      case Op::Yield:
        require(generator, "not in a generator");
        takes(types_[body_.result].arguments);
        break;
      case Op::Next:
        require(kind_of_only_operand() == TypeKind::Generator && target_, "needs a generator and a target");
        same(target_, types_[first()].arguments[0]);
        break;
      case Op::Return: takes({generator ? kUnitType : body_.result}); break;
      case Op::Fail: takes({kStrType}); break;
      case Op::If:
        takes({kBoolType});
        blocks = 2;
        break;
      case Op::Switch:
        require(kind_of_only_operand() == TypeKind::Enum, "not an enum");
        blocks = types_.variants(first()).size();
        break;
      case Op::ForRange:
        takes({kIntType, kIntType, kIntType});
        require(target_ == kIntType && body_[statement_.target->local].passing == Passing::Owned, "no counter");
        break;
      default: takes({});
    }
    require(statement_.blocks.size() == blocks, "wrong number of blocks");
  }

  const Program& program_;
  const incnsem::TypeTable& types_;
  const Body& body_;
  const Statement& statement_;
  std::vector<TypeId> operands_;
  TypeId target_;
};

/// Follows every path through a body.
class FlowCheck {
 public:
  explicit FlowCheck(const Body& body) : labels_(body.label_count), counters_(body.locals.size()) {}

  /// Which locals are written on every path to a point; nothing where there is no path.
  using State = std::optional<std::vector<bool>>;

  void run(const Block& block, State& state) {
    for (const Statement& statement : block) {
      if (state) check_mentions(statement, *state);
      step(statement, state);
    }
  }

 private:
  struct Label {
    const Statement* owner = nullptr;
    bool open = false;
    State at_exit;
  };

  static void join(State& into, State other) {
    if (!other) return;
    if (!into) return into.swap(other);
    for (size_t i = 0; i < into->size(); ++i) (*into)[i] = (*into)[i] && (*other)[i];
  }

  void check_mentions(const Statement& statement, const std::vector<bool>& written) const {
    const LocalId* defined = statement.target && statement.target->is_local() ? &statement.target->local : nullptr;
    if (defined && counters_[defined->index]) throw Fault(statement, "writes a loop's counter");
    for_each_local(statement, [&](const LocalId& local) {
      if (&local == defined || written[local.index]) return;
      throw Fault(statement, fmt::format("%{} may not have been written", local.index));
    });
  }

  void step(const Statement& statement, State& state) {
    if (has_label(statement.op)) return labelled(statement, state);
    if (statement.op == Op::Break || statement.op == Op::Continue) {
      if (statement.index >= labels_.size() || !labels_[statement.index].open) throw Fault(statement, "unknown label");
      Label& label = labels_[statement.index];
      if (statement.op == Op::Continue && !is_loop(label.owner->op)) throw Fault(statement, "not a loop");
      if (statement.op == Op::Break) join(label.at_exit, state);
    }
    if (is_jump(statement.op)) return state.reset();
    State after;
    for (const Block& block : statement.blocks) {
      State inside = state;
      run(block, inside);
      join(after, std::move(inside));
    }
    if (statement.op == Op::If || statement.op == Op::Switch) return state.swap(after);
    if (after) throw Fault(statement, "the block for an exhausted generator does not jump away");
    if (state && statement.target && statement.target->local) (*state)[statement.target->local.index] = true;
  }

  void labelled(const Statement& statement, State& state) {
    if (statement.index >= labels_.size() || labels_[statement.index].owner) throw Fault(statement, "label not unique");
    Label& label = labels_[statement.index];
    label = {&statement, true, statement.op == Op::ForRange ? state : State()};
    if (statement.target && state) (*state)[statement.target->local.index] = true;
    if (statement.target) counters_[statement.target->local.index] = true;
    run(statement.blocks[0], state);
    if (statement.target) counters_[statement.target->local.index] = false;
    if (is_loop(statement.op)) state.reset();
    join(state, std::exchange(label.at_exit, {}));
    label.open = false;
  }

  std::vector<Label> labels_;
  std::vector<bool> counters_;
};

std::string_view fault_in_header(const Program& program, const Body& body) {
  if (body.kind == BodyKind::Generator && program.types[body.result].kind != TypeKind::Generator)
    return "a generator function gives no generator";
  for (size_t i = 0; i < body.locals.size(); ++i) {
    if (body.locals[i].passing == Passing::Lent && (i < body.capture_count || i >= body.parameter_count))
      return "a local that is no parameter is lent";
  }
  return {};
}

}  // namespace

std::vector<std::string> validate(const Program& program) {
  std::vector<std::string> faults;
  for (const Static& global : program.statics) {
    const Body* initializer = global.initializer ? &program.functions[global.initializer].body : nullptr;
    if (initializer && (initializer->parameter_count != 0 || initializer->result != global.type))
      faults.push_back(global.identity + ": its initialiser has the wrong signature");
  }
  std::set<std::string_view> identities;
  for (const auto& [identity, body, imported] : program.functions) {
    const std::string_view in_header =
        identities.insert(identity).second ? fault_in_header(program, body) : "another function has this identity";
    if (!in_header.empty()) faults.push_back(fmt::format("{}: {}", identity, in_header));
    if (imported || !in_header.empty()) continue;
    try {
      const Body& checked = body;
      for_each_statement(body.statements, [&](const Statement& each) { TypeCheck(program, checked, each).run(); });
      std::vector<bool> written(body.locals.size());
      std::fill_n(written.begin(), body.parameter_count, true);
      FlowCheck::State state = std::move(written);
      FlowCheck(body).run(body.statements, state);
      if (state) faults.push_back(identity + ": a path runs off the end");
    } catch (const Fault& fault) {
      faults.push_back(fmt::format("{}: {}", identity, fault.what()));
    }
  }
  return faults;
}

}  // namespace incan::ir
