// JSON in both directions. The builtin types and all the parsing are in the standard library.
#include "compiler/checked/handles.hpp"
#include "compiler/mono/operation.hpp"
#include "compiler/mono/outline.hpp"
#include "compiler/rules/rules.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::mono {
namespace {

using incnsem::kErrVariant;
using incnsem::kOkVariant;
using ir::Op;
using ir::read;
using sem::TypeKind;

constexpr std::string_view kWriting = "json_writing";
constexpr std::string_view kReading = "json_reading";

std::string key_of(const sem::Field& field) { return field.alias.value_or(std::string(field.name)); }

std::string json_literal(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

/// What a value enum or a newtype is written as; no id for any other type.
TypeId raw_type(const Operation& operation) {
  const sem::Decl* decl = operation.decl();
  if (!decl) return {};
  return decl->kind == sem::DeclKind::Newtype ? operation.types.variants(operation.subject())[0][0] : decl->raw_type;
}

bool is_json_value(const Operation& operation) {
  return sem::is_standard_type(operation.program, operation.subject(), "std::json", "JsonValue");
}

/// An enum or a newtype needs no derive of its own where it is `nested` in another value.
std::optional<Unsupported> refusal(const Operation& operation, sem::Derive capability, bool nested) {
  const sem::Decl* decl = operation.decl();
  const TypeKind kind = operation.kind();
  bool has_form = kind != TypeKind::Function && kind != TypeKind::Generator && kind != TypeKind::Token &&
                  !operation.program.types.is_decimal(operation.subject());
  if (decl && !(nested && (decl->kind == sem::DeclKind::Enum || decl->kind == sem::DeclKind::Newtype))) {
    has_form = rules::supports(operation.program, operation.subject(), capability);
  }
  if (has_form || is_json_value(operation)) return std::nullopt;
  return operation.refuse(
      capability == sem::Derive::Serialize ? "cannot be written as JSON" : "cannot be read from JSON", "json");
}

Outline json_outline(const Operation& operation, uint32_t variant, size_t field_count) {
  if (operation.kind() == TypeKind::Union) return {};
  if (operation.kind() == TypeKind::Tuple) return {"[", ",", "]"};
  if (operation.types.is_record(operation.subject())) {
    Outline outline{"{", ",", "}"};
    for (const sem::Field& field : operation.decl()->fields)
      outline.labels.push_back(json_literal(key_of(field)) + ":");
    return outline;
  }
  const std::string name = json_literal(variant_name(operation, variant));
  if (field_count == 0) return {name};
  return field_count == 1 ? Outline{"{" + name + ":", "", "}"} : Outline{"{" + name + ":[", ",", "]}"};
}

Plan plan_write_json(const Operation& operation) {
  if (auto refused = refusal(operation, sem::Derive::Serialize, true)) return *refused;
  const TypeId type = operation.subject();
  const TypeList& arguments = operation.program.types[type].arguments;
  if (type == sem::kUnit || type == sem::kNever) return operation.helper(kWriting, "write_null");
  if (is_json_value(operation)) return sem::Callee{operation.library.function("json", "write_value")};
  if (type == sem::kStr) return operation.helper(kWriting, "write_text");
  if (const TypeId raw = raw_type(operation)) return operation.helper(kWriting, "write_raw_value", {type, raw});
  switch (operation.kind()) {
    case TypeKind::Scalar:
      return operation.helper(kWriting, sem::is_float(type) ? "write_float" : "write_plain", {type});
    case TypeKind::Bytes:
    case TypeKind::List: return operation.helper(kWriting, "write_list", {operation.types.element(type)});
    case TypeKind::Set: return operation.helper(kWriting, "write_set", arguments);
    case TypeKind::Dict: return operation.helper(kWriting, "write_dict", arguments);
    case TypeKind::Option: return operation.helper(kWriting, "write_option", arguments);
    default: return write_outlined(kWriting, "write_json", json_outline);
  }
}

/// Writes `(node: Node) -> Result[T, Fault]`.
class Reader {
 public:
  explicit Reader(Writer& writer) : writer_(writer), operation_(writer.operation), type_(operation_.subject()) {}

  void read_tuple() {
    const TypeList& items = operation_.types.variants(type_)[0];
    attempt("expect_tuple", {}, ir::int_constant(std::ssize(items)));
    std::vector<ir::Operand> values;
    for (int64_t i = 0; i < std::ssize(items); ++i) {
      values.push_back(read(attempt("read_item", {items[i]}, ir::int_constant(i))));
    }
    succeed(0, std::move(values));
  }

  void read_record() {
    const sem::Decl& decl = *operation_.decl();
    attempt("expect_record", {}, ir::str_constant(std::string(decl.name)));
    const TypeList& types = operation_.types.variants(type_)[0];
    // A wrong field is reported before a missing one.
    std::vector<ir::Place> found;
    for (size_t i = 0; i < types.size(); ++i) {
      found.push_back(attempt("read_field", {types[i]}, ir::str_constant(key_of(decl.fields[i]))));
    }
    // Every return comes before the first value is taken, so that all release the same things and can share that code.
    for (size_t i = 0; i < types.size(); ++i) {
      if (!is_required(decl.fields[i], types[i])) continue;
      writer_.switch_on(read(found[i]), 2, [&](uint32_t variant) {
        if (variant == incnsem::kSomeVariant) return;
        const ir::Place fault = call("missing_field", {types[i]}, ir::str_constant(key_of(decl.fields[i])));
        writer_.return_computed(Op::MakeVariant, {read(ir::payload_of(fault, kErrVariant))}, kErrVariant);
      });
    }
    std::vector<ir::Operand> values;
    for (size_t i = 0; i < types.size(); ++i) {
      if (is_required(decl.fields[i], types[i])) {
        values.push_back(read(ir::payload_of(found[i], incnsem::kSomeVariant)));
        continue;
      }
      const ir::Place value = ir::place_of(writer_.local(types[i]));
      writer_.switch_on(read(found[i]), 2, [&](uint32_t variant) {
        const bool present = variant == incnsem::kSomeVariant;
        writer_.assign(value, present ? read(ir::payload_of(found[i], variant)) : absent(decl.fields[i], types[i]));
      });
      values.push_back(read(value));
    }
    succeed(0, std::move(values));
  }

  void read_enum() {
    const std::vector<TypeList>& variants = operation_.types.variants(type_);
    std::vector<ir::Operand> names;
    for (uint32_t i = 0; i < variants.size(); ++i) {
      names.push_back(ir::str_constant(std::string(variant_name(operation_, i))));
    }
    const TypeId name_list = operation_.program.types.make(TypeKind::List, {sem::kStr});
    const ir::Place number =
        attempt("read_variant_number", {}, read(writer_.compute(Op::MakeList, name_list, std::move(names))));
    for (uint32_t i = 0; i < variants.size(); ++i) {
      writer_.if_then(read(writer_.compute(Op::Equal, sem::kBool, {read(number), ir::int_constant(i)})),
                      [&] { succeed(i, payload(variants[i])); });
    }
    give_up();
  }

  /// The first member that the value fits.
  void read_union() {
    const std::vector<TypeList>& members = operation_.types.variants(type_);
    for (uint32_t member = 0; member < members.size(); ++member) {
      const ir::Place outcome = call("read_json", members[member]);
      writer_.switch_on(read(outcome), 2, [&](uint32_t variant) {
        if (variant == kOkVariant) succeed(member, {read(ir::payload_of(outcome, variant))});
      });
    }
    give_up();
  }

 private:
  ir::Place call(std::string_view helper, TypeList type_arguments, std::optional<ir::Operand> second = {}) {
    std::vector<ir::Operand> operands{read(Writer::argument(0))};
    if (second) operands.push_back(std::move(*second));
    return ir::place_of(writer_.call(operation_.helper(kReading, helper, std::move(type_arguments)), operands));
  }

  /// `helper(node, second)?`
  ir::Place attempt(std::string_view helper, TypeList type_arguments, std::optional<ir::Operand> second = {}) {
    const ir::Place outcome = call(helper, std::move(type_arguments), std::move(second));
    writer_.switch_on(read(outcome), 2, [&](uint32_t variant) {
      if (variant == kErrVariant)
        writer_.return_computed(Op::MakeVariant, {read(ir::payload_of(outcome, variant))}, variant);
    });
    return ir::payload_of(outcome, kOkVariant);
  }

  void succeed(uint32_t variant, std::vector<ir::Operand> fields) {
    writer_.return_computed(Op::MakeVariant, {writer_.construct(type_, variant, std::move(fields))}, kOkVariant);
  }

  void give_up() { writer_.return_value(read(call("no_member", {type_}))); }

  bool is_required(const sem::Field& field, TypeId type) const {
    return !field.default_value && operation_.program.types.kind(type) != TypeKind::Option;
  }

  ir::Operand absent(const sem::Field& field, TypeId type) {
    if (field.default_value) {
      return read(writer_.call({field.default_value, operation_.program.types[type_].arguments}, {}));
    }
    return writer_.construct(type, incnsem::kNoneVariant, {});
  }

  std::vector<ir::Operand> payload(const TypeList& fields) {
    if (fields.size() == 1) return {read(attempt("read_payload", fields))};
    const ir::Place all = fields.empty()
                              ? attempt("read_no_payload", {})
                              : attempt("read_payload", {operation_.program.types.make(TypeKind::Tuple, fields)});
    std::vector<ir::Operand> values;
    for (uint32_t i = 0; i < fields.size(); ++i) values.push_back(read(ir::field_of(all, i)));
    return values;
  }

  Writer& writer_;
  const Operation& operation_;
  TypeId type_;
};

Generated reading(void (Reader::*method)()) {
  return [method](Writer& writer) { (Reader(writer).*method)(); };
}

Plan plan_read_json(const Operation& operation) {
  if (auto refused = refusal(operation, sem::Derive::Deserialize, true)) return *refused;
  const TypeId type = operation.subject();
  const TypeList& arguments = operation.program.types[type].arguments;
  if (type == sem::kUnit || type == sem::kNever) return operation.helper(kReading, "read_unit");
  if (is_json_value(operation)) return sem::Callee{operation.library.function("json", "read_value")};
  if (type == sem::kBool) return operation.helper(kReading, "read_bool");
  if (type == sem::kStr) return operation.helper(kReading, "read_text");
  if (const TypeId raw = raw_type(operation)) {
    return operation.helper(kReading, operation.types.is_record(type) ? "read_newtype" : "read_value_enum",
                            {type, raw});
  }
  switch (operation.kind()) {
    case TypeKind::Scalar:
      return operation.helper(kReading, sem::is_float(type) ? "read_float" : "read_integer", {type});
    case TypeKind::Bytes:
    case TypeKind::List: return operation.helper(kReading, "read_list", {operation.types.element(type)});
    case TypeKind::Set: return operation.helper(kReading, "read_set", arguments);
    case TypeKind::Dict: return operation.helper(kReading, "read_dict", arguments);
    case TypeKind::Option: return operation.helper(kReading, "read_option", arguments);
    case TypeKind::Tuple: return reading(&Reader::read_tuple);
    case TypeKind::Union: return reading(&Reader::read_union);
    default: return reading(operation.types.is_record(type) ? &Reader::read_record : &Reader::read_enum);
  }
}

Plan plan_to_json(const Operation& operation) {
  if (auto refused = refusal(operation, sem::Derive::Serialize, false)) return *refused;
  return operation.helper(kWriting, "json_text", {operation.subject()});
}

Plan plan_from_json(const Operation& operation) {
  if (auto refused = refusal(operation, sem::Derive::Deserialize, false)) return *refused;
  return operation.helper(kReading, "from_text", {operation.subject()});
}

}  // namespace

Planners json_planners() {
  return {
      {"to_json", plan_to_json},
      {"from_json", plan_from_json},
      {"write_json", plan_write_json},
      {"read_json", plan_read_json},
  };
}

}  // namespace incan::mono
