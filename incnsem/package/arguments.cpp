#include "incnsem/package/arguments.hpp"

#include <fmt/core.h>

#include <charconv>

#include "incnsem/number_rules.hpp"
#include "incnsem/package/error.hpp"
#include "incnsem/verifier.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::incnsem {
namespace {

using Value = decltype(Constant::value);

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes a sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Appends the digits to `magnitude`, and counts them. Gives 0 for anything else, and on overflow.
size_t append_digits(UInt128& magnitude, std::string_view text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '_' && i > 0 && i + 1 < text.size() && is_digit(text[i + 1])) continue;
    const auto digit = static_cast<unsigned>(text[i] - '0');
    if (!is_digit(text[i]) || magnitude > (~UInt128{0} - digit) / 10) return 0;
    magnitude = magnitude * 10 + digit;
    ++count;
  }
  return count;
}

std::optional<Value> parse_integer(std::string_view text, TypeKind kind) {
  const bool negative = take_sign(text);
  UInt128 magnitude = 0;
  if (append_digits(magnitude, text) == 0 || !integer_fits(negative, magnitude, kind)) return std::nullopt;
  return static_cast<Int128>(negative ? -magnitude : magnitude);
}

std::optional<Value> parse_decimal(std::string_view text, const Type& type) {
  const bool negative = take_sign(text);
  if (text.ends_with('d')) text.remove_suffix(1);
  const size_t point = text.find('.');
  UInt128 magnitude = 0;
  if (append_digits(magnitude, text.substr(0, point)) == 0) return std::nullopt;
  const size_t scale = point == std::string_view::npos ? 0 : append_digits(magnitude, text.substr(point + 1));
  if ((point != std::string_view::npos && scale == 0) || scale > type.scale ||
      magnitude > integer_max(TypeKind::I128)) {
    return std::nullopt;
  }
  const DecimalValue value{static_cast<Int128>(negative ? -magnitude : magnitude), static_cast<uint8_t>(scale)};
  if (!decimal_fits(value.coefficient, value.written_scale, type)) return std::nullopt;
  return value;
}

std::optional<Value> parse_real(std::string_view text, TypeKind kind) {
  std::optional<double> number = parse_float(text);
  if (!number) return std::nullopt;
  if (kind == TypeKind::F32) {
    // Going by way of the double would round twice. It serves only where an `f32` overflows or underflows.
    auto single = static_cast<float>(*number);
    std::string plain(text.substr(text.starts_with('+') ? 1 : 0));
    std::erase(plain, '_');
    std::from_chars(plain.data(), plain.data() + plain.size(), single);
    number = single;
  }
  if (!float_fits(*number, kind)) return std::nullopt;
  return *number;
}

}  // namespace

std::optional<Value> parse_scalar(const Type& type, std::string_view text) {
  if (is_integer(type.kind)) return parse_integer(text, type.kind);
  if (is_float(type.kind)) return parse_real(text, type.kind);
  if (type.kind == TypeKind::Decimal) return parse_decimal(text, type);
  if (type.kind == TypeKind::Bool && (text == "true" || text == "True")) return Int128{1};
  if (type.kind == TypeKind::Bool && (text == "false" || text == "False")) return Int128{0};
  if (type.kind == TypeKind::Str && is_valid_utf8(text)) return std::string(text);
  if (type.kind == TypeKind::Unit && text == "None") return std::monostate();
  return std::nullopt;
}

std::optional<Constant> parse_argument(const TypeTable& types, TypeId type, std::string_view text) {
  auto value = parse_scalar(types[type], text);
  if (!value) return std::nullopt;
  return Constant{type, std::move(*value)};
}

void bind_arguments(Module& module, std::span<const Constant> arguments, size_t export_index) {
  const Entry entry = module.exports.at(export_index).entry;
  const Function& callee = module.functions[entry.main.index];
  const std::string name = callee.name;
  if (arguments.size() != callee.parameters.size()) {
    throw PackageError(fmt::format("`{}` has {} parameters, and was given {} arguments", name, callee.parameters.size(),
                                   arguments.size()));
  }

  Function main{.identity = fmt::format("<call {}>", module.functions.size()),
                .name = name,
                .hidden = true,
                .registers = {callee.result},
                .result = callee.result};
  const Place result{Register(0)};
  Instruction call{.opcode = Opcode::Call, .index = entry.main.index, .target = result};
  std::vector<Instruction> drops;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Operand constant{.mode = Mode::Constant, .constant = ConstantId(module.constants.size())};
    module.constants.push_back(arguments[i]);
    if (callee.parameters[i] != Passing::Lent) {
      call.operands.push_back(constant);
      continue;
    }
    const Place place{Register(main.registers.size())};
    main.registers.push_back(callee.registers[i]);
    main.code.push_back({.opcode = Opcode::Assign, .target = place, .operands = {constant}});
    call.operands.push_back({Mode::Lend, place});
    if (module.types.is_managed(callee.registers[i]))
      drops.push_back({.opcode = Opcode::Drop, .operands = {{Mode::Move, place}}});
  }
  main.code.push_back(std::move(call));
  main.code.insert(main.code.end(), drops.begin(), drops.end());
  main.code.push_back({.opcode = Opcode::Return,
                       .operands = {{module.types.is_managed(main.result) ? Mode::Move : Mode::Copy, result}}});

  module.entry = entry;
  module.entry.main = FunctionId(module.functions.size());
  module.functions.push_back(std::move(main));
  if (const auto fault = verify(module))
    throw PackageError(fmt::format("the arguments do not fit `{}`: {}", name, *fault));
}

}  // namespace incan::incnsem
