#include "vm/evidence/answers.hpp"

#include "incnsem/wire.hpp"
#include "receipts/support/sha256.hpp"
#include "vm/values/marshal.hpp"

namespace incan::vm {
namespace {

using incnsem::WireReader;
using incnsem::WireWriter;

/// Leads each value. It is also the index of the value's alternative.
enum class Tag : uint8_t { None, Bool, Integer, Float, Decimal, Str, Bytes, List, Variant };
static_assert(
    std::is_same_v<decltype(Value::content), std::variant<std::monostate, bool, Value::Integer, double, Value::Decimal,
                                                          std::string, Value::Bytes, Value::List, Value::Variant>>,
    "recordings hold these numbers, so a new alternative goes last");

void write(WireWriter& wire, const Value& value);

void write_items(WireWriter& wire, const Value::List& items) {
  wire.list(items, [&](const Value& item) { write(wire, item); });
}

void write(WireWriter& wire, const Value& value) {
  wire.number(value.content.index());
  switch (static_cast<Tag>(value.content.index())) {
    case Tag::None: return;
    case Tag::Bool: return wire.number(value.as<bool>() ? 1 : 0);
    case Tag::Integer:
      wire.number(value.as<Value::Integer>().negative ? 1 : 0);
      return wire.number(value.as<Value::Integer>().magnitude);
    case Tag::Float: return wire.real(value.as<double>());
    case Tag::Decimal:
      wire.signed_number(value.as<Value::Decimal>().coefficient);
      return wire.number(value.as<Value::Decimal>().scale);
    case Tag::Str: return wire.text(value.as<std::string>());
    case Tag::Bytes: return wire.text(value.as<Value::Bytes>().data);
    case Tag::List: return write_items(wire, value.as<Value::List>());
    case Tag::Variant:
      wire.number(value.as<Value::Variant>().index);
      return write_items(wire, value.as<Value::Variant>().fields);
  }
}

Value read(WireReader& wire, unsigned depth) {
  if (depth > kMaxValueDepth) wire.refuse("a value is nested too deeply");
  const auto read_items = [&] {
    Value::List items;
    wire.list(items, [&] { return read(wire, depth + 1); });
    return items;
  };
  switch (wire.choice(Tag::Variant)) {
    case Tag::None: break;
    case Tag::Bool: return wire.flag();
    case Tag::Integer: return Value::Integer{wire.flag(), wire.wide_number()};
    case Tag::Float: return wire.real();
    case Tag::Decimal: return Value::Decimal{wire.signed_number(), wire.number()};
    case Tag::Str: return wire.text();
    case Tag::Bytes: return Value::Bytes{wire.text()};
    case Tag::List: return read_items();
    case Tag::Variant: return Value::Variant{wire.number(), read_items()};
  }
  return {};
}

}  // namespace

std::string digest_of_arguments(const Value::List& arguments) {
  WireWriter wire;
  write_items(wire, arguments);
  return sha256_hex(std::move(wire).take());
}

std::string encode(const RecordedAnswer& recorded) {
  WireWriter wire;
  wire.text(recorded.operation);
  wire.text(recorded.arguments);
  wire.text(recorded.receipt);
  write(wire, recorded.answer);
  return std::move(wire).take();
}

RecordedAnswer decode_answer(std::string_view bytes) {
  WireReader wire(bytes);
  RecordedAnswer recorded;
  recorded.operation = wire.text();
  recorded.arguments = wire.text();
  recorded.receipt = wire.text();
  recorded.answer = read(wire, 1);
  if (!wire.at_end()) wire.refuse("bytes follow the answer");
  return recorded;
}

}  // namespace incan::vm
