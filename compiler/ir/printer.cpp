#include "compiler/ir/printer.hpp"

#include <fmt/core.h>

#include <iterator>

#include "compiler/ir/walk.hpp"

namespace incan::ir {
namespace {

constexpr std::string_view kOpNames[] = {
    "use",           "add",       "subtract", "multiply",   "divide",      "floor_divide",  "modulo",  "power",
    "bit_and",       "bit_or",    "bit_xor",  "shift_left", "shift_right", "negate",        "bit_not", "not",
    "equal",         "not_equal", "less",     "less_equal", "greater",     "greater_equal", "cast",    "record",
    "variant",       "list",      "closure",  "concat",     "tag",         "length",        "call",    "call_value",
    "call_catching", "intrinsic", "drop",     "yield",      "next",        "return",        "fail",    "if",
    "switch",        "block",     "loop",     "for_range",  "break",       "continue"};
static_assert(std::size(kOpNames) == static_cast<size_t>(Op::Continue) + 1);

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (char c : text) {
    auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') result += '\\';
    result += byte < ' ' || byte > '~' ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return result + '"';
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Program& program, const Function& function) : program_(program), body_(function.body) {
    out_ = fmt::format("{}{} {}(", function.imported ? "imported " : "",
                       body_.kind == BodyKind::Generator ? "generator" : "function", function.identity);
    for (uint32_t i = 0; i < body_.parameter_count; ++i) out_ += (i > 0 ? ", " : "") + declaration(LocalId(i));
    out_ += fmt::format(") -> {}\n", program_.types.display(body_.result));
    for (size_t i = body_.parameter_count; i < body_.locals.size(); ++i) line(1, "local " + declaration(LocalId(i)));
    block(body_.statements, 1);
  }

  std::string take() { return std::move(out_); }

 private:
  std::string name(LocalId id) const {
    return fmt::format("{}%{}", id.index < body_.locals.size() ? body_[id].name : "?", id.index);
  }

  std::string declaration(LocalId id) const {
    constexpr std::string_view kPassing[] = {"", "borrowed ", "lent "};
    return fmt::format("{}{}{}: {}", id.index < body_.capture_count ? "captured " : "",
                       kPassing[static_cast<size_t>(body_[id].passing)], name(id),
                       program_.types.display(body_[id].type));
  }

  std::string text(const Place& place) const {
    std::string result = place.global ? "@" + program_.statics[place.global].identity : name(place.local);
    for (const Step& step : place.path) {
      switch (step.kind) {
        case Step::Kind::Field: result += fmt::format(".{}", step.index); break;
        case Step::Kind::Payload: result += fmt::format("#{}.{}", step.variant, step.index); break;
        case Step::Kind::Element: result += fmt::format("[{}]", name(step.position)); break;
        case Step::Kind::Key: result += fmt::format("[key {}]", name(step.position)); break;
        case Step::Kind::Value: result += fmt::format("[value {}]", name(step.position)); break;
        case Step::Kind::Member: result += fmt::format("#member {}", step.index); break;
        case Step::Kind::Required: result += fmt::format(".required {}", step.index); break;
      }
    }
    return result;
  }

  std::string text(const Constant& constant) const {
    using incnsem::TypeKind;
    TypeKind kind = program_.types[constant.type].kind;
    std::string suffix = kind == TypeKind::I64 || kind == TypeKind::Float || kind == TypeKind::Str
                             ? ""
                             : ":" + program_.types.display(constant.type);
    if (const auto* integer = std::get_if<Int128>(&constant.value)) {
      if (kind == TypeKind::Bool) return *integer != 0 ? "true" : "false";
      if (kind == TypeKind::U128) return fmt::format("{}{}", static_cast<UInt128>(*integer), suffix);
      return fmt::format("{}{}", *integer, suffix);
    }
    if (const auto* number = std::get_if<double>(&constant.value)) return fmt::format("{:#}{}", *number, suffix);
    if (const auto* decimal = std::get_if<Decimal>(&constant.value)) {
      return fmt::format("{}e-{}{}", decimal->coefficient, decimal->written_scale, suffix);
    }
    if (const auto* string = std::get_if<std::string>(&constant.value)) return string_literal(*string) + suffix;
    return "None";
  }

  std::string text(const Operand& operand) const {
    if (const auto* constant = std::get_if<Constant>(&operand)) return text(*constant);
    const Read& source = std::get<Read>(operand);
    // A copy of bits is the common case, and goes without saying.
    if (source.ownership == Ownership::Copy) return text(source.place);
    return fmt::format("{} {}", name_of(source.ownership), text(source.place));
  }

  std::string heading(const Statement& statement) const {
    Op op = statement.op;
    if (op == Op::Use) return "";
    if (op == Op::Intrinsic) return fmt::format("${} ", name_of(static_cast<incnsem::Intrinsic>(statement.index)));
    if (op == Op::MakeVariant) return fmt::format("variant #{} ", statement.index);
    if (names_function(op)) {
      return fmt::format("{} {} ", name_of(op), program_.functions[FunctionId(statement.index)].identity);
    }
    bool labelled = has_label(op) || op == Op::Break || op == Op::Continue;
    return labelled ? fmt::format("{} L{} ", name_of(op), statement.index) : fmt::format("{} ", name_of(op));
  }

  void block(const Block& statements, size_t depth) {
    for (const Statement& statement : statements) {
      std::string result = (statement.target ? text(*statement.target) + " = " : "") + heading(statement);
      for (size_t i = 0; i < statement.operands.size(); ++i)
        result += (i > 0 ? ", " : "") + text(statement.operands[i]);
      if (result.ends_with(' ')) result.pop_back();
      if (statement.op == Op::Next) result += " else";
      line(depth, result);
      for (size_t i = 0; i < statement.blocks.size(); ++i) {
        if (statement.op == Op::Switch) line(depth, fmt::format("case #{}", i));
        if (statement.op == Op::If && i == 1 && !statement.blocks[i].empty()) line(depth, "else");
        block(statement.blocks[i], depth + 1);
      }
    }
  }

  void line(size_t depth, std::string_view content) { out_.append(2 * depth, ' ').append(content).push_back('\n'); }

  const Program& program_;
  const Body& body_;
  std::string out_;
};

}  // namespace

std::string_view name_of(Op op) { return kOpNames[static_cast<size_t>(op)]; }

std::string_view name_of(Ownership ownership) {
  constexpr std::string_view kNames[] = {"copy", "move", "clone", "borrow", "mut_borrow"};
  return kNames[static_cast<size_t>(ownership)];
}

std::string print(const Program& program, FunctionId function) {
  return FunctionPrinter(program, program.functions[function]).take();
}

std::string print(const Program& program) {
  std::string result;
  for (const Static& global : program.statics) {
    result += fmt::format("{} @{}: {} = {}\n", global.constant ? "const" : "static", global.identity,
                          program.types.display(global.type),
                          global.imported ? "imported" : program.functions[global.initializer].identity);
  }
  for (size_t i = 0; i < program.functions.size(); ++i) {
    if (!result.empty()) result += '\n';
    result += print(program, FunctionId(i));
  }
  return result;
}

}  // namespace incan::ir
