#include "compiler/rust/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/walk.hpp"
#include "incnsem/number_rules.hpp"

namespace incan::rust {
namespace {

using incnsem::TypeKind;
using ir::Ownership;
using ir::Step;

std::string grouped_if_negative(const std::string& number) {
  return number.starts_with('-') ? fmt::format("({})", number) : number;
}

std::string float_literal(double value, const std::string& type) {
  if (std::isnan(value)) return type + "::NAN";
  if (std::isinf(value)) return type + (value < 0 ? "::NEG_INFINITY" : "::INFINITY");
  return grouped_if_negative(fmt::format("{}{}", value, type));
}

std::string str_literal(std::string_view text) {
  const bool ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return fmt::format("Str::{}({})", ascii ? "Ascii" : "from", string_literal(text));
}

}  // namespace

std::string function_name(const ir::Program& program, ir::FunctionId function) {
  return identifier("f", function.index, program.functions[function].body.name);
}

std::string static_name(const ir::Program& program, ir::StaticId global) {
  const std::string_view identity = program.statics[global].identity;
  return identifier("s", global.index, identity.substr(identity.rfind(':') + 1));
}

const ir::Constant* literal_of(const ir::Program& program, ir::StaticId global) {
  const ir::Static& declared = program.statics[global];
  if (declared.imported || program.functions[declared.initializer].imported) return nullptr;
  const ir::Statement& first = program.functions[declared.initializer].body.statements.front();
  if (!declared.constant || first.op != ir::Op::Return || program.types.is_managed(declared.type)) return nullptr;
  return std::get_if<ir::Constant>(&first.operands.front());
}

std::string Operands::local(ir::LocalId id) const { return identifier("v", id.index, body_[id].name); }

std::string Operands::constant(const ir::Constant& constant) {
  const TypeKind kind = program_.types[constant.type].kind;
  if (const auto* integer = std::get_if<Int128>(&constant.value)) {
    if (kind == TypeKind::Bool) return *integer != 0 ? "true" : "false";
    return grouped_if_negative(incnsem::display_integer(*integer, kind) + types_.name(constant.type));
  }
  if (const auto* number = std::get_if<double>(&constant.value)) {
    return float_literal(*number, types_.name(constant.type));
  }
  if (const auto* decimal = std::get_if<ir::Decimal>(&constant.value)) {
    return fmt::format("Decimal::new({}, {})", decimal->coefficient, decimal->written_scale);
  }
  const auto* text = std::get_if<std::string>(&constant.value);
  if (!text) return "()";
  return kind == TypeKind::Str ? str_literal(*text)
                               : fmt::format("List::from({}.to_vec())", byte_string_literal(*text));
}

std::string Operands::root(const ir::Place& place, bool writes) {
  if (place.local) {
    const bool by_reference =
        place.local.index < body_.parameter_count && body_[place.local].passing != ir::Passing::Owned;
    return by_reference ? fmt::format("(*{})", local(place.local)) : local(place.local);
  }
  if (const ir::Constant* literal = literal_of(program_, place.global)) return constant(*literal);
  const std::string name = static_name(program_, place.global);
  if (std::ranges::find(lent_statics_, place.global) != lent_statics_.end()) return fmt::format("(*lent_{})", name);
  return fmt::format("(*{}().{}())", name, writes ? "write" : "read");
}

/// `spelled` is the list that the first `steps` of the place lead to.
std::string Operands::items_at(const ir::Place& list, size_t steps, const std::string& spelled, bool writes) const {
  for (uint32_t number = 0; number < views_.size(); ++number) {
    const ir::Place& viewed = views_[number].list;
    if (viewed.local == list.local && viewed.path.size() == steps &&
        std::equal(viewed.path.begin(), viewed.path.end(), list.path.begin())) {
      return identifier("items", number);
    }
  }
  return spelled + (writes ? ".items_mut()" : ".items()");
}

std::string Operands::place(const ir::Place& place, bool writes) {
  std::string text = root(place, writes);
  TypeId type = place.local ? body_[place.local].type : program_.statics[place.global].type;
  const std::string_view suffix = writes ? "_mut" : "";
  for (size_t i = 0; i < place.path.size(); ++i) {
    const Step& step = place.path[i];
    const TypeId part = ir::type_after(program_.types, type, step);
    const std::string position = step.position ? root(ir::place_of(step.position), false) : "";
    switch (step.kind) {
      case Step::Kind::Field:
        text += fmt::format(".{}", step.index);
        if (!types_.is_boxed(type, part)) break;
        text = writes ? fmt::format("(*Rc::make_mut(&mut {}))", text) : fmt::format("(*{})", text);
        break;
      case Step::Kind::Payload:
        text = fmt::format("(*{}.{}())", text, types_.accessor(type, step.variant, step.index, writes));
        break;
      case Step::Kind::Element:
        text = fmt::format("(*at{}({}, {}))", suffix, items_at(place, i, text, writes), position);
        break;
      case Step::Kind::Key: text = fmt::format("(*{}.key({}))", text, position); break;
      default: text = fmt::format("(*{}.value{}({}))", text, suffix, position);
    }
    type = part;
  }
  return text;
}

std::string Operands::items(const ir::Operand& list) {
  const auto* read = std::get_if<ir::Read>(&list);
  if (!read || read->ownership == Ownership::Clone) return view(list) + ".items()";
  const bool writes = read->ownership == Ownership::MutBorrow;
  return items_at(read->place, read->place.path.size(), place(read->place, writes), writes);
}

std::string Operands::value(const ir::Operand& operand) {
  const auto* read = std::get_if<ir::Read>(&operand);
  if (!read) return constant(std::get<ir::Constant>(operand));
  const bool shares = read->ownership != Ownership::Copy && read->ownership != Ownership::Move;
  return place(read->place, false) + (shares ? ".clone()" : "");
}

std::string Operands::view(const ir::Operand& operand) {
  const auto* read = std::get_if<ir::Read>(&operand);
  return !read || read->ownership == Ownership::Clone ? value(operand) : place(read->place, false);
}

std::string Operands::argument(const ir::Operand& operand, ir::Passing passing) {
  if (passing == ir::Passing::Lent) return "&mut " + place(std::get<ir::Read>(operand).place, true);
  return passing == ir::Passing::Borrowed ? "&" + view(operand) : value(operand);
}

void Operands::open_view(const ListView& view, Lines& out) {
  if (std::ranges::find(views_, view.list, &ListView::list) != views_.end()) return;
  const std::string borrowed = items(ir::Read{view.list, view.writes ? Ownership::MutBorrow : Ownership::Borrow});
  out.add(fmt::format("let {} = {};", identifier("items", static_cast<uint32_t>(views_.size())), borrowed));
  views_.push_back(view);
}

}  // namespace incan::rust
