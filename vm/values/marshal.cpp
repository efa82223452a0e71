#include "vm/values/marshal.hpp"

#include <fmt/core.h>

#include "incnsem/number_rules.hpp"
#include "receipts/support/unicode.hpp"
#include "vm/values/dicts.hpp"
#include "vm/values/equality.hpp"
#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan {

int64_t embed::Value::as_int() const {
  const auto [negative, magnitude] = as<Integer>();
  if (!incnsem::integer_fits(negative, magnitude, incnsem::TypeKind::I64)) throw std::out_of_range("not an int");
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

namespace vm {
namespace {

class FitChecker {
 public:
  explicit FitChecker(const incnsem::TypeTable& types) : types_(types) {}

  bool fits(TypeId type, const Value& value, unsigned depth) {
    if (depth > kMaxValueDepth) return refuse("the value is nested too deeply");
    const auto fits_content = [&](const auto& content) { return holds(type, content, depth + 1); };
    return std::visit(fits_content, value.content) || refuse(fmt::format("expected `{}`", types_.display(type)));
  }

  std::optional<std::string> fault;

 private:
  /// The innermost reason is the one that is kept.
  bool refuse(std::string reason) {
    if (!fault) fault = std::move(reason);
    return false;
  }
  bool in_range(bool is, TypeId type) {
    return is || refuse(fmt::format("out of range for `{}`", types_.display(type)));
  }
  TypeKind kind(TypeId type) const { return types_[type].kind; }
  bool is_bytes(TypeId type) const {
    return kind(type) == TypeKind::List && kind(types_[type].arguments[0]) == TypeKind::U8;
  }

  bool holds(TypeId type, std::monostate, unsigned) { return kind(type) == TypeKind::Unit; }
  bool holds(TypeId type, bool, unsigned) { return kind(type) == TypeKind::Bool; }
  bool holds(TypeId type, const Value::Bytes&, unsigned) { return is_bytes(type); }
  bool holds(TypeId type, const Value::Integer& number, unsigned) {
    return is_integer(kind(type)) && in_range(integer_fits(number.negative, number.magnitude, kind(type)), type);
  }
  bool holds(TypeId type, double number, unsigned) {
    return is_float(kind(type)) && in_range(float_fits(round_float(number, kind(type)), kind(type)), type);
  }
  bool holds(TypeId type, const Value::Decimal& number, unsigned) {
    return kind(type) == TypeKind::Decimal &&
           in_range(decimal_fits(number.coefficient, number.scale, types_[type]), type);
  }
  bool holds(TypeId type, const std::string& text, unsigned) {
    return kind(type) == TypeKind::Str && (valid_utf8_prefix(text) == text.size() || refuse("the text is not UTF-8"));
  }
  bool holds(TypeId type, const Value::Variant& member, unsigned depth) {
    return kind(type) == TypeKind::Enum && member.index < types_.variants(type).size() &&
           all_fit(types_.variants(type)[member.index], member.fields, depth);
  }
  bool holds(TypeId type, const Value::List& items, unsigned depth) {
    if (kind(type) == TypeKind::Record) return all_fit(types_.variants(type)[0], items, depth);
    if (kind(type) != TypeKind::List && kind(type) != TypeKind::Dict) return false;
    const std::vector<TypeId>& parts = types_[type].arguments;
    return std::ranges::all_of(items, [&](const Value& item) {
      if (kind(type) == TypeKind::List) return fits(parts[0], item, depth);
      const auto* pair = std::get_if<Value::List>(&item.content);
      return pair != nullptr && all_fit(parts, *pair, depth);
    });
  }
  bool all_fit(const std::vector<TypeId>& types, const Value::List& values, unsigned depth) {
    return std::ranges::equal(types, values, [&](TypeId type, const Value& value) { return fits(type, value, depth); });
  }

  const incnsem::TypeTable& types_;
};

/// A value on its way into a collection.
class Staged {
 public:
  Staged(Store& store, const Layout& layout, const Value& value) : words_(layout.size / kWord + 1) {
    write_value(store, layout, value, address());
  }
  Address address() { return reinterpret_cast<Address>(words_.data()); }

 private:
  std::vector<Word> words_;
};

List* make_list(Store& store, const Layout& layout, const Value& value) {
  if (const auto* bytes = std::get_if<Value::Bytes>(&value.content))
    return lists::from_bytes(store, layout, bytes->data);
  List* list = lists::allocate(store, layout, 0);
  for (const Value& item : value.as<Value::List>())
    lists::push(store, list, Staged(store, *layout.item, item).address());
  return list;
}

/// Of entries with equal keys, the first is kept.
Dict* make_dict(Store& store, const Layout& layout, const Value::List& entries) {
  Dict* dict = dicts::make(store, layout);
  for (const Value& entry : entries) {
    Staged key(store, *layout.key, entry.as<Value::List>()[0]);
    if (dicts::find(store, dict, key.address()) == dicts::kNoEntry) {
      dicts::push(store, dict, key.address(), Staged(store, *layout.item, entry.as<Value::List>()[1]).address());
    } else {
      store.release(layout.key->shape, key.address());
    }
  }
  return dict;
}

void write_fields(Store& store, const Layout& layout, uint32_t variant, const Value::List& fields, Address to) {
  if (layout.boxed()) to = contents(at<Object*>(to) = store.allocate<Object>(layout.id, layout.inline_size));
  if (layout.kind == TypeKind::Enum) at<Word>(to) = variant;
  for (size_t index = 0; index < fields.size(); ++index) {
    const Member& member = layout.variants[variant].fields[index];
    write_value(store, *member.layout, fields[index], to + member.offset);
  }
}

class ValueReader {
 public:
  explicit ValueReader(const Heap& heap) : heap_(heap) {}

  Value read(const Layout& layout, Address from, unsigned depth) {
    if (++depth > kMaxValueDepth) raise("ValueError: a value for the host is nested too deeply");
    count(sizeof(Value));
    if (is_float(layout.kind)) return at<double>(from);
    if (is_integer(layout.kind)) {
      const Int128 number = read_integer(layout.kind, from);
      const bool negative = is_signed(layout.kind) && number < 0;
      return Value::Integer{negative, negative ? -static_cast<UInt128>(number) : static_cast<UInt128>(number)};
    }
    switch (layout.kind) {
      case TypeKind::Unit: return {};
      case TypeKind::Bool: return at<Word>(from) != 0;
      case TypeKind::Decimal:
        return Value::Decimal{load<Int128>(from), static_cast<unsigned>(at<Word>(from, kDecimalScale))};
      case TypeKind::Str: return copy_of(at<String*>(from)->view());
      case TypeKind::List:
      case TypeKind::Dict: return read_collection(layout, at<Collection*>(from), depth);
      case TypeKind::Record:
      case TypeKind::Enum: return read_fields(layout, from, depth);
      default: raise("TypeError: a function, generator, task or shared handle cannot be passed to the host");
    }
  }

 private:
  Value read_collection(const Layout& layout, Collection* collection, unsigned depth) {
    if (layout.kind == TypeKind::List && layout.item->kind == TypeKind::U8) {
      return Value::Bytes{copy_of(lists::bytes_of(static_cast<List*>(collection)))};
    }
    Value::List items;
    for (size_t index = 0; index < collection->size; ++index) {
      Address item = contents(collection) + index * layout.stride;
      if (layout.kind == TypeKind::Dict) {
        items.emplace_back(Value::List{read(*layout.key, item + layout.key_offset(), depth),
                                       read(*layout.item, item + layout.value_offset(), depth)});
      } else {
        items.push_back(layout.item->narrow() ? Value(at<uint8_t>(item) != 0) : read(*layout.item, item, depth));
      }
    }
    return items;
  }

  Value read_fields(const Layout& layout, Address from, unsigned depth) {
    if (layout.boxed()) from = contents(at<Object*>(from));
    Value::List fields;
    for (const Member& member : layout.variant_at(from).fields) {
      fields.push_back(read(*member.layout, from + member.offset, depth));
    }
    if (layout.kind == TypeKind::Record) return fields;
    return Value::Variant{static_cast<uint32_t>(at<Word>(from)), std::move(fields)};
  }

  void count(size_t bytes) { heap_.require(bytes_ += bytes, 1); }
  std::string copy_of(std::string_view text) {
    count(text.size());
    return std::string(text);
  }

  const Heap& heap_;
  size_t bytes_ = 0;
};

}  // namespace

std::optional<std::string> misfit(const incnsem::TypeTable& types, TypeId type, const Value& value) {
  FitChecker checker(types);
  checker.fits(type, value, 1);
  return checker.fault;
}

void write_value(Store& store, const Layout& layout, const Value& value, Address to) {
  switch (layout.kind) {
    case TypeKind::Unit: break;
    case TypeKind::Bool: at<Word>(to) = value.as<bool>() ? 1 : 0; break;
    case TypeKind::F32:
    case TypeKind::F64:
    case TypeKind::Float: at<double>(to) = round_float(value.as<double>(), layout.kind); break;
    case TypeKind::Decimal:
      vm::store(to, value.as<Value::Decimal>().coefficient);
      at<Word>(to, kDecimalScale) = value.as<Value::Decimal>().scale;
      break;
    case TypeKind::Str: at<String*>(to) = strings::make(store, value.as<std::string>()); break;
    case TypeKind::List: at<List*>(to) = make_list(store, layout, value); break;
    case TypeKind::Dict: at<Dict*>(to) = make_dict(store, layout, value.as<Value::List>()); break;
    case TypeKind::Record: write_fields(store, layout, 0, value.as<Value::List>(), to); break;
    case TypeKind::Enum:
      write_fields(store, layout, value.as<Value::Variant>().index, value.as<Value::Variant>().fields, to);
      break;
    default: {
      const auto [negative, magnitude] = value.as<Value::Integer>();
      write_integer(layout.kind, to, static_cast<Int128>(negative ? -magnitude : magnitude));
    }
  }
}

Value read_value(const Heap& heap, const Layout& layout, Address from) {
  return ValueReader(heap).read(layout, from, 0);
}

}  // namespace vm
}  // namespace incan
