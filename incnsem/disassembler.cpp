#include "incnsem/disassembler.hpp"

#include <fmt/core.h>

#include "incnsem/number_rules.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::incnsem {
namespace {

template <class Items, class Show>
std::string join(const Items& items, Show show) {
  std::string out;
  std::string_view separator;
  for (const auto& item : items) {
    out.append(separator).append(show(item));
    separator = ", ";
  }
  return out;
}

template <class Item>
std::string identity_of(const std::vector<Item>& items, uint32_t index) {
  return index < items.size() ? items[index].identity : "?";
}

std::string bytes_text(std::string_view bytes) {
  std::string out = "b\"";
  for (const char byte : bytes) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    out += plain ? std::string(1, byte) : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return out + '"';
}

std::string constant_text(const Module& module, ConstantId id) {
  if (id.index >= module.constants.size()) return "?";
  const Constant& constant = module.constants[id.index];
  if (constant.type.index >= module.types.size()) return "?";
  const TypeKind kind = module.types[constant.type].kind;
  const std::string suffix = is_number(kind) && kind != TypeKind::I64 && kind != TypeKind::Float
                                 ? std::string(scalar_name(kind))
                                 : std::string();
  if (const auto* integer = std::get_if<Int128>(&constant.value)) {
    return kind == TypeKind::Bool ? std::string(display_bool(*integer != 0)) : display_integer(*integer, kind) + suffix;
  }
  if (const auto* number = std::get_if<double>(&constant.value)) {
    return debug_float(round_float(*number, kind), kind) + suffix;
  }
  if (const auto* decimal = std::get_if<DecimalValue>(&constant.value)) {
    return display_decimal(decimal->coefficient, decimal->written_scale) + 'd';
  }
  if (const auto* text = std::get_if<std::string>(&constant.value)) {
    return kind == TypeKind::Str ? debug_quote(*text) : bytes_text(*text);
  }
  return "None";
}

std::string place_text(const Module& module, const Place& place) {
  std::string out =
      place.local ? fmt::format("r{}", place.local.index) : '@' + identity_of(module.statics, place.global.index);
  for (const Step& step : place.path) {
    switch (step.kind) {
      case Step::Kind::Field: out += fmt::format(".{}", step.index); break;
      case Step::Kind::Payload: out += fmt::format(".#{}.{}", step.variant, step.index); break;
      case Step::Kind::Element: out += fmt::format("[r{}]", step.position.index); break;
      case Step::Kind::Key: out += fmt::format(".key[r{}]", step.position.index); break;
      case Step::Kind::Value: out += fmt::format(".value[r{}]", step.position.index); break;
    }
  }
  return out;
}

std::string operand_text(const Module& module, const Operand& operand) {
  switch (operand.mode) {
    case Mode::Constant: return constant_text(module, operand.constant);
    case Mode::Copy: return place_text(module, operand.place);
    case Mode::Move: return "move " + place_text(module, operand.place);
    case Mode::Borrow: return "borrow " + place_text(module, operand.place);
    case Mode::Lend: return "lend " + place_text(module, operand.place);
  }
  return "?";
}

std::string index_text(const Module& module, IndexForm form, uint32_t index) {
  switch (form) {
    case IndexForm::None: break;
    case IndexForm::Variant: return fmt::format("#{}", index);
    case IndexForm::Function: return identity_of(module.functions, index);
    case IndexForm::Intrinsic:
      return index < intrinsic_count() ? std::string(name_of(static_cast<Intrinsic>(index))) : "?";
  }
  return {};
}

std::string origin_text(const Function& function, const Instruction& instruction) {
  std::string out;
  if (instruction.location.source) out = fmt::format(" {}:{}", instruction.location.line, instruction.location.column);
  if (instruction.inlined.index < function.inlined.size())
    out += " in " + function.inlined[instruction.inlined.index].name;
  return out;
}

std::string definition_text(const TypeTable& types, TypeId id) {
  const auto fields_text = [&](const Fields& fields) {
    return '(' + join(fields, [&](TypeId field) { return types.display(field); }) + ')';
  };
  return fmt::format("{} {}: {}\n", types[id].kind == TypeKind::Record ? "record" : "enum", types.display(id),
                     join(types.variants(id), fields_text));
}

}  // namespace

std::string disassemble(const Module& module, const Instruction& instruction) {
  if (static_cast<size_t>(instruction.opcode) >= std::size(kOpcodes)) return "?";
  const OpcodeInfo& info = info_of(instruction.opcode);
  std::string out = instruction.target.exists() ? place_text(module, instruction.target) + " = " : "";
  out += info.name;
  const std::string operands =
      join(instruction.operands, [&](const Operand& operand) { return operand_text(module, operand); });
  if (info.index != IndexForm::None) {
    out += fmt::format(" {}({})", index_text(module, info.index, instruction.index), operands);
  } else if (!operands.empty()) {
    out += ' ' + operands;
  }
  if (!instruction.jumps.empty()) {
    out += " -> " + join(instruction.jumps, [](uint32_t position) { return std::to_string(position); });
  }
  return out;
}

std::string disassemble(const Module& module, const Function& function) {
  std::string out = fmt::format("{}{} {} -> {}\n", function.is_imported() ? "imported " : "",
                                function.generator ? "generator" : "function", function.identity,
                                module.types.display(function.result));
  for (size_t i = 0; i < function.registers.size(); ++i) {
    out += fmt::format("  r{}: {}", i, module.types.display(function.registers[i]));
    if (i < function.parameters.size()) {
      const Passing passing = function.parameters[i];
      out += passing == Passing::Owned ? ", owned" : passing == Passing::Borrowed ? ", borrowed" : ", lent";
      out += i < function.capture_count ? " capture" : " parameter";
    }
    out += '\n';
  }
  for (size_t position = 0; position < function.code.size(); ++position) {
    const std::string text = disassemble(module, function.code[position]);
    const std::string origin = origin_text(function, function.code[position]);
    out += origin.empty() ? fmt::format("{:6}  {}\n", position, text)
                          : fmt::format("{:6}  {:60} ;{}\n", position, text, origin);
  }
  return out;
}

std::string disassemble(const Module& module) {
  std::string out;
  for (size_t i = 0; i < module.types.size(); ++i) {
    const TypeKind kind = module.types[TypeId(i)].kind;
    if (kind == TypeKind::Record || kind == TypeKind::Enum) out += definition_text(module.types, TypeId(i));
  }
  for (const Static& global : module.statics) {
    out += fmt::format(
        "{} @{}: {} {}\n", global.constant ? "const" : "static", global.identity, module.types.display(global.type),
        global.is_imported() ? "imported"
                             : fmt::format("= {}()", identity_of(module.functions, global.initializer.index)));
  }
  if (module.entry.main) out += fmt::format("entry {}\n", identity_of(module.functions, module.entry.main.index));
  for (const Export& offer : module.exports) {
    out += fmt::format("export {}\n", identity_of(module.functions, offer.entry.main.index));
  }
  for (const Function& function : module.functions) out.append("\n").append(disassemble(module, function));
  return out;
}

}  // namespace incan::incnsem
