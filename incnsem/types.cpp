#include "incnsem/types.hpp"

#include <fmt/core.h>

#include <span>

namespace incan::incnsem {
namespace {

/// Types share their parts, so a small table can spell a name of exponential length.
constexpr size_t kLongestDisplay = 2000;

void append_type(std::string& out, const TypeTable& types, TypeId id);

void append_list(std::string& out, const TypeTable& types, std::span<const TypeId> list,
                 const std::vector<bool>& lent = {}) {
  for (size_t i = 0; i < list.size(); ++i) {
    if (i > 0) out += ", ";
    if (out.size() > kLongestDisplay) {
      out += "...";
      return;
    }
    if (i < lent.size() && lent[i]) out += "mut ";
    append_type(out, types, list[i]);
  }
}

void append_type(std::string& out, const TypeTable& types, TypeId id) {
  if (id.index >= types.size()) {
    out += '?';
    return;
  }
  const Type& type = types[id];
  const std::span<const TypeId> arguments = type.arguments;
  switch (type.kind) {
    case TypeKind::Decimal: out += fmt::format("decimal[{}, {}]", type.precision, type.scale); return;
    case TypeKind::List: out += "list"; break;
    case TypeKind::Dict: out += "dict"; break;
    case TypeKind::Generator: out += "Generator"; break;
    case TypeKind::Cell: out += "cell"; break;
    case TypeKind::Record:
    case TypeKind::Enum: out.append(type.name, 0, type.name.find('@')); break;  // Without its edition.
    case TypeKind::Function: {
      const size_t parameter_count = arguments.empty() ? 0 : arguments.size() - 1;
      out += '(';
      append_list(out, types, arguments.first(parameter_count), type.lent);
      out += ") -> ";
      append_list(out, types, arguments.subspan(parameter_count));
      return;
    }
    default: out += scalar_name(type.kind); return;
  }
  if (arguments.empty()) return;
  out += '[';
  append_list(out, types, arguments);
  out += ']';
}

}  // namespace

TypeTable::TypeTable() {
  for (size_t number = 0; number <= static_cast<size_t>(TypeKind::Str); ++number) {
    Type type{.kind = static_cast<TypeKind>(number)};
    if (type.kind == TypeKind::Decimal) type.precision = kMaxDecimalPrecision;
    intern(type);
  }
}

TypeId TypeTable::intern(const Type& type) {
  const auto [found, added] = ids_.try_emplace(type, entries_.size());
  if (added) entries_.add({.type = type, .managed = type.kind >= TypeKind::Str});
  return found->second;
}

TypeId TypeTable::find(const Type& type) const {
  const auto found = ids_.find(type);
  return found == ids_.end() ? TypeId() : found->second;
}

void TypeTable::define(TypeId id, std::vector<Fields> variants) {
  Entry& entry = entries_[id];
  entry.variants = std::move(variants);
  for (const Fields& fields : entry.variants) {
    for (const TypeId field : fields) {
      if (field.index < size() && !is_managed(field)) continue;
      ++entry.managed_fields;
      if (field.index < size()) entries_[field].containers.push_back(id);
    }
  }
  if (entry.managed_fields == 0) mark_unmanaged(id);
}

void TypeTable::mark_unmanaged(TypeId id) {
  for (std::vector<TypeId> pending{id}; !pending.empty();) {
    Entry& entry = entries_[pending.back()];
    pending.pop_back();
    entry.managed = false;
    for (const TypeId container : std::exchange(entry.containers, {})) {
      if (--entries_[container].managed_fields == 0) pending.push_back(container);
    }
  }
}

std::string TypeTable::display(TypeId id) const {
  std::string out;
  append_type(out, *this, id);
  return out;
}

}  // namespace incan::incnsem
