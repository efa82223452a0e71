#include "compiler/rust/types.hpp"

#include <fmt/core.h>

namespace incan::rust {
namespace {

using incnsem::TypeKind;

/// Types share their parts, so spelling them all out could take exponential space.
constexpr size_t kLongestSpelling = 80;

std::string accessor_name(uint32_t variant, uint32_t field, bool writes) {
  return fmt::format("v{}_{}{}", variant, field, writes ? "_mut" : "");
}

}  // namespace

const std::string& Types::name(TypeId type) {
  if (const auto known = names_.find(type); known != names_.end()) return known->second;
  std::string spelling = spell(type);
  if (spelling.size() > kLongestSpelling) {
    aliases_.push_back(fmt::format("type {} = {};", identifier("T", type.index), spelling));
    spelling = identifier("T", type.index);
  }
  return names_[type] = std::move(spelling);
}

std::string Types::spell(TypeId type) {
  const incnsem::Type& shape = table_[type];
  if (incnsem::is_integer(shape.kind)) {
    return fmt::format("{}{}", incnsem::is_signed(shape.kind) ? 'i' : 'u', incnsem::bit_width(shape.kind));
  }
  if (incnsem::is_float(shape.kind)) return fmt::format("f{}", incnsem::bit_width(shape.kind));
  switch (shape.kind) {
    case TypeKind::Unit: return "()";
    case TypeKind::Bool: return "bool";
    case TypeKind::Decimal: return "Decimal";
    case TypeKind::Str: return "Str";
    case TypeKind::List: return fmt::format("List<{}>", name(shape.arguments[0]));
    case TypeKind::Dict: {
      const std::string& key = name(shape.arguments[0]);
      return fmt::format("Dict<{}, {}>", key, name(shape.arguments[1]));
    }
    case TypeKind::Function: return fmt::format("Function<{}>", code_of(type));
    case TypeKind::Generator: return fmt::format("Generator<{}>", name(shape.arguments[0]));
    case TypeKind::Cell: return fmt::format("Cell<{}>", name(shape.arguments[0]));
    case TypeKind::Record:
    case TypeKind::Enum:
      nominal_.push_back(type);
      return identifier("T", type.index, std::string_view(shape.name).substr(shape.name.rfind(':') + 1));
    default: throw Untranslatable(fmt::format("the type `{}`", table_.display(type)));
  }
}

std::string Types::code_of(TypeId function) {
  const incnsem::Type& shape = table_[function];
  std::vector<std::string> parameters{"Depth"};
  for (size_t i = 0; i + 1 < shape.arguments.size(); ++i) {
    parameters.push_back((i < shape.lent.size() && shape.lent[i] ? "&mut " : "") + name(shape.arguments[i]));
  }
  return fmt::format("dyn Fn({}) -> {}", comma_separated(parameters), name(shape.arguments.back()));
}

const std::set<TypeId>& Types::held_inline(TypeId type, bool through_enums) {
  const auto [entry, added] = held_inline_.try_emplace({type, through_enums});
  if (!added) return entry->second;
  for (std::vector<TypeId> pending{type}; !pending.empty();) {
    const TypeId next = pending.back();
    pending.pop_back();
    if (table_[next].kind == TypeKind::Enum && !through_enums) continue;
    if (!table_.is_managed(next) || !entry->second.insert(next).second) continue;
    for (const incnsem::Fields& fields : table_.variants(next)) {
      pending.insert(pending.end(), fields.begin(), fields.end());
    }
  }
  return entry->second;
}

// A cycle is cut at its enums, so that two fields of a record can always be lent at once. One with no enum in it has
// no values, and is cut only to have a size.
bool Types::is_boxed(TypeId owner, TypeId field) {
  return held_inline(field, table_[owner].kind == TypeKind::Enum).contains(owner);
}

std::string Types::stored_as(TypeId owner, TypeId field) {
  return is_boxed(owner, field) ? fmt::format("Rc<{}>", name(field)) : name(field);
}

std::string Types::accessor(TypeId owner, uint32_t variant, uint32_t field, bool writes) {
  accessors_.emplace(owner, variant, field, writes);
  return accessor_name(variant, field, writes);
}

void Types::require_comparable(TypeId type) {
  if (!comparable_.insert(type).second) return;
  const incnsem::Type& shape = table_[type];
  if (shape.kind == TypeKind::List || shape.kind == TypeKind::Dict) {
    for (const TypeId argument : shape.arguments) require_comparable(argument);
  }
  for (const incnsem::Fields& fields : table_.variants(type)) {
    for (const TypeId field : fields) require_comparable(field);
  }
}

void Types::write_definitions(Lines& out) {
  // Writing one definition may name more types.
  for (size_t written = 0; written < nominal_.size();) write_nominal(nominal_[written++], out);
  for (const std::string& alias : aliases_) out.add(alias);
}

void Types::write_nominal(TypeId type, Lines& out) {
  std::vector<std::string> variants;
  for (const incnsem::Fields& fields : table_.variants(type)) {
    std::vector<std::string> stored;
    for (const TypeId field : fields) stored.push_back(stored_as(type, field));
    variants.push_back(comma_separated(stored));
  }
  out.add(fmt::format("#[derive(Clone{}{})]", table_.is_managed(type) ? "" : ", Copy",
                      comparable_.contains(type) ? ", PartialEq" : ""));
  if (table_[type].kind == TypeKind::Record) {
    out.add(fmt::format("struct {}({});", name(type), variants[0]));
  } else {
    out.open("enum " + name(type));
    for (size_t variant = 0; variant < variants.size(); ++variant) {
      out.add(fmt::format("V{}({}),", variant, variants[variant]));
    }
    out.close();
    write_enum_methods(type, out);
  }
  if (comparable_.contains(type)) write_digest(type, out);
  out.add("");
}

void Types::write_enum_methods(TypeId type, Lines& out) {
  const auto& variants = table_.variants(type);
  out.open("impl " + name(type));
  out.open("fn tag(&self) -> i64");
  out.open("match *self");
  for (size_t variant = 0; variant < variants.size(); ++variant)
    out.add(fmt::format("Self::V{0}(..) => {0},", variant));
  out.close();
  out.close();
  for (auto each = accessors_.lower_bound({type, 0, 0, false}); each != accessors_.end(); ++each) {
    const auto [owner, variant, field, writes] = *each;
    if (owner != type) break;
    const TypeId payload = variants[variant][field];
    out.open(fmt::format("fn {}(&{}self) -> &{}{}", accessor_name(variant, field, writes), writes ? "mut " : "",
                         writes ? "mut " : "", name(payload)));
    out.add(fmt::format("if let Self::V{} {{ {}: field, .. }} = self {{ {} }} else {{ changed_variant() }}", variant,
                        field, writes && is_boxed(type, payload) ? "Rc::make_mut(field)" : "field"));
    out.close();
  }
  out.close();
}

void Types::write_digest(TypeId type, Lines& out) {
  const auto& variants = table_.variants(type);
  out.open("impl Digest for " + name(type));
  out.open("fn digest(&self, digester: &mut Digester)");
  if (table_[type].kind == TypeKind::Record) {
    for (size_t field = 0; field < variants[0].size(); ++field)
      out.add(fmt::format("self.{}.digest(digester);", field));
  } else {
    out.add("self.tag().digest(digester);");
    for (size_t variant = 0; variant < variants.size(); ++variant) {
      for (size_t field = 0; field < variants[variant].size(); ++field) {
        out.add(
            fmt::format("if let Self::V{} {{ {}: field, .. }} = self {{ field.digest(digester) }}", variant, field));
      }
    }
  }
  out.close();
  out.close();
}

}  // namespace incan::rust
