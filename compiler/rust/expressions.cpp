#include "compiler/rust/expressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/emit/operands.hpp"
#include "compiler/ir/printer.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/rust/runtime.hpp"

namespace incan::rust {
namespace {

using incnsem::Intrinsic;
using incnsem::TypeKind;
using ir::Op;
using ir::Passing;

/// An operation is a method of the runtime's `Integer` or `Real` where it can fail, and else Rust's own operator.
struct Spelling {
  std::string_view method;
  std::string_view symbol;
};

Spelling spelling_of(Op op) {
  static const std::map<Op, Spelling> kSpellings = {
      {Op::Add, {"add", "+"}},
      {Op::Subtract, {"subtract", "-"}},
      {Op::Multiply, {"multiply", "*"}},
      {Op::Divide, {"divide", ""}},
      {Op::FloorDivide, {"floor_divide", ""}},
      {Op::Modulo, {"modulo", ""}},
      {Op::Power, {"power", ""}},
      {Op::BitAnd, {"", "&"}},
      {Op::BitOr, {"", "|"}},
      {Op::BitXor, {"", "^"}},
      {Op::ShiftLeft, {"shift_left", ""}},
      {Op::ShiftRight, {"shift_right", ""}},
      {Op::Negate, {"negate", "-"}},
      {Op::BitNot, {"", "!"}},
      {Op::Not, {"", "!"}},
      {Op::Equal, {"", "=="}},
      {Op::NotEqual, {"", "!="}},
      {Op::Less, {"", "<"}},
      {Op::LessEqual, {"", "<="}},
      {Op::Greater, {"", ">"}},
      {Op::GreaterEqual, {"", ">="}},
  };
  const auto found = kSpellings.find(op);
  if (found == kSpellings.end()) throw Untranslatable(fmt::format("the operation `{}`", ir::name_of(op)));
  return found->second;
}

class ExpressionWriter {
 public:
  ExpressionWriter(BodyContext& context, const ir::Statement& statement)
      : context_(context),
        program_(context.program),
        types_(context.types),
        spell_(context.operands),
        statement_(statement),
        operands_(statement.operands),
        result_(statement.target ? ir::type_of(program_, context.body, *statement.target) : TypeId()) {}

  std::string write() {
    switch (statement_.op) {
      case Op::Use: return spell_.value(operands_[0]);
      case Op::Cast: return cast();
      case Op::MakeRecord: return fmt::format("{}({})", types_.name(result_), fields());
      case Op::MakeVariant: return fmt::format("{}::V{}({})", types_.name(result_), statement_.index, fields());
      case Op::MakeList: return operands_.empty() ? "List::empty()" : fmt::format("List::from(vec![{}])", values());
      case Op::MakeClosure: return closure();
      case Op::Concat: return concat();
      case Op::Tag: return spell_.view(operands_[0]) + ".tag()";
      case Op::Length: return length();
      case Op::Call: return fmt::format("{}({})", callee(), comma_separated(arguments(0)));
      case Op::CallValue: return fmt::format("({}.code)({})", spell_.view(operands_[0]), comma_separated(arguments(1)));
      case Op::CallCatching: return catching_call();
      case Op::Intrinsic: return intrinsic();
      default: return operation();
    }
  }

 private:
  TypeKind kind(TypeId type) const { return program_.types[type].kind; }
  TypeKind first_kind() const { return kind(context_.type_of(operands_[0])); }
  std::string callee() const { return function_name(program_, ir::FunctionId(statement_.index)); }

  std::string finite_if_exact(const std::string& number) const {
    const bool exact = kind(result_) == TypeKind::F32 || kind(result_) == TypeKind::F64;
    return exact ? fmt::format("Real::finite({})", number) : number;
  }

  std::string values() {
    std::vector<std::string> spelled;
    for (const ir::Operand& operand : operands_) spelled.push_back(spell_.value(operand));
    return comma_separated(spelled);
  }

  std::string operation() {
    const auto [method, symbol] = spelling_of(statement_.op);
    const bool is_integer = incnsem::is_integer(first_kind());
    if (symbol.empty() || (is_integer && !method.empty())) {
      return finite_if_exact(fmt::format("{}::{}({})", is_integer ? "Integer" : "Real", method, values()));
    }
    const std::string first = spell_.view(operands_[0]);
    if (operands_.size() == 1) return fmt::format("{}{}", symbol, first);
    return finite_if_exact(fmt::format("{} {} {}", first, symbol, spell_.view(operands_[1])));
  }

  std::string cast() {
    std::string source = spell_.value(operands_[0]);
    if (first_kind() == TypeKind::Decimal || first_kind() == kind(result_)) return source;
    if (first_kind() == TypeKind::Bool) source += " as u8";
    return finite_if_exact(fmt::format("{} as {}", source, types_.name(result_)));
  }

  std::string fields() {
    std::vector<std::string> spelled;
    for (const ir::Operand& operand : operands_) {
      const std::string value = spell_.value(operand);
      spelled.push_back(types_.is_boxed(result_, context_.type_of(operand)) ? fmt::format("Rc::new({})", value)
                                                                            : value);
    }
    return comma_separated(spelled);
  }

  std::string closure() {
    const ir::Body& function = program_.functions[ir::FunctionId(statement_.index)].body;
    std::string captures;
    std::vector<std::string> parameters{"depth: Depth"};
    std::vector<std::string> passed{"depth"};
    for (uint32_t i = 0; i < function.parameter_count; ++i) {
      const ir::Local& parameter = function.locals[i];
      const std::string name = identifier("p", i);
      if (i < operands_.size()) {
        captures += fmt::format("let {} = {}; ", name, spell_.value(operands_[i]));
        passed.push_back(parameter.passing == Passing::Borrowed ? "&" + name : name + ".clone()");
      } else {
        parameters.push_back(fmt::format("{}: {}{}", name, parameter.passing == Passing::Lent ? "&mut " : "",
                                         types_.name(parameter.type)));
        passed.push_back(name);
      }
    }
    return fmt::format("{{ {}Function {{ name: {}, code: Rc::new(move |{}| {}({})) as Rc<{}> }} }}", captures,
                       string_literal(function.name), comma_separated(parameters), callee(), comma_separated(passed),
                       types_.code_of(result_));
  }

  std::string concat() {
    const auto* first = operands_.empty() ? nullptr : std::get_if<ir::Read>(&operands_.front());
    const bool grows = first && first->ownership == ir::Ownership::Move;
    std::vector<std::string> parts;
    for (size_t i = grows ? 1 : 0; i < operands_.size(); ++i) parts.push_back("&" + spell_.view(operands_[i]));
    const std::string joiner = grows ? spell_.value(operands_[0]) + ".followed_by" : "Str::concat";
    return fmt::format("{}(&[{}])", joiner, comma_separated(parts));
  }

  std::string length() {
    if (first_kind() == TypeKind::List) return spell_.items(operands_[0]) + ".len() as i64";
    return spell_.view(operands_[0]) + ".length() as i64";
  }

  std::vector<std::string> arguments(size_t first) {
    std::vector<std::string> spelled{std::string(context_.depth())};
    for (size_t i = first; i < operands_.size(); ++i) {
      spelled.push_back(spell_.argument(operands_[i], emit::passing_of(program_, statement_, i)));
    }
    return spelled;
  }

  /// The arguments are evaluated outside, where a failure is not caught.
  std::string catching_call() {
    std::vector<std::string> names;
    for (uint32_t i = 0; i <= operands_.size(); ++i) names.push_back(identifier("p", i));
    return fmt::format("match ({0},) {{ ({1},) => catching(|| {2}({1})).map_or({3}::V{4}(), {3}::V{5}) }}",
                       comma_separated(arguments(0)), comma_separated(names), callee(), types_.name(result_),
                       incnsem::kNoneVariant, incnsem::kSomeVariant);
  }

  /// The operation is a constant, and its arguments are a tuple, one value or the unit.
  std::string provider_call() {
    const auto& descriptor = std::get<std::string>(std::get<ir::Constant>(operands_[0]).value);
    const std::string operation = descriptor.substr(0, descriptor.find(' '));
    std::string function = operation;
    std::ranges::replace(function, '.', '_');
    if (operation != descriptor) throw Untranslatable(fmt::format("a host for the operation `{}`", operation));
    if (!runtime_providers().contains(function)) throw Untranslatable(fmt::format("the operation `{}`", operation));

    const TypeId given = context_.type_of(operands_[1]);
    const std::string whole = spell_.view(operands_[1]);
    std::vector<std::string> spelled;
    const auto pass = [&](TypeId type, const std::string& place) {
      spelled.push_back(program_.types.is_managed(type) ? "&" + place : place);
    };
    if (kind(given) == TypeKind::Record) {
      for (const TypeId field : program_.types.variants(given)[0])
        pass(field, fmt::format("{}.{}", whole, spelled.size()));
    } else if (kind(given) != TypeKind::Unit) {
      pass(given, whole);
    }
    std::string call = fmt::format("providers::answer(providers::{}({}))", function, comma_separated(spelled));
    if (!result_) return call;
    return fmt::format("{0}.map_or_else(|(code, text)| {1}::V{2}({3}(code, text)), {1}::V{4})", call,
                       types_.name(result_), incnsem::kErrVariant,
                       types_.name(program_.types.variants(result_)[incnsem::kErrVariant][0]), incnsem::kOkVariant);
  }

  std::string intrinsic() {
    const auto which = static_cast<Intrinsic>(statement_.index);
    if (which == Intrinsic::ProviderCall) return provider_call();
    std::string_view name = incnsem::name_of(which);
    if (!runtime_has(which)) throw Untranslatable(fmt::format("the primitive `{}`", name));
    if (which == Intrinsic::ScalarDisplay && first_kind() == TypeKind::Float) name = "float_display";
    if (which == Intrinsic::ValueEqual) {
      types_.require_comparable(context_.type_of(operands_[0]));
    } else if (which == Intrinsic::DictFind || which == Intrinsic::DictProbe || which == Intrinsic::DictPush) {
      types_.require_comparable(context_.type_of(operands_[1]));
    } else if (which == Intrinsic::DictNew && !result_) {
      return "()";
    }
    std::vector<std::string> spelled;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const ArgumentForm form = argument_form(which, i);
      Passing passing = incnsem::parameters_of(which)[i];
      const bool is_small = form == ArgumentForm::Plain && !program_.types.is_managed(context_.type_of(operands_[i]));
      if (passing == Passing::Borrowed && is_small) passing = Passing::Owned;
      spelled.push_back(form == ArgumentForm::Items ? spell_.items(operands_[i])
                                                    : spell_.argument(operands_[i], passing));
    }
    return fmt::format("intrinsics::{}({})", name, comma_separated(spelled));
  }

  BodyContext& context_;
  const ir::Program& program_;
  Types& types_;
  Operands& spell_;
  const ir::Statement& statement_;
  const std::vector<ir::Operand>& operands_;
  TypeId result_;
};

}  // namespace

TypeId BodyContext::type_of(const ir::Operand& operand) const { return ir::type_of(program, body, operand); }

std::string expression_of(BodyContext& context, const ir::Statement& statement) {
  return ExpressionWriter(context, statement).write();
}

}  // namespace incan::rust
