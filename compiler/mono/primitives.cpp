// Arithmetic, the protocols of the builtin collections, and the parts of Body IR that Incan cannot spell.
#include <fmt/core.h>

#include <limits>

#include "compiler/mono/malformed.hpp"
#include "compiler/mono/operation.hpp"

namespace incan::mono {
namespace {

using ir::Op;
using ir::read;
using sem::TypeKind;

Plan plan_arithmetic(const Operation& operation, Op op, std::string_view symbol, std::string_view hook_name) {
  const TypeId type = operation.subject();
  if (sem::is_number(type)) return Primitive{op};
  if (op == Op::Add && type == sem::kStr) return Primitive{Op::Concat};
  if (op == Op::Add && (type == sem::kBytes || operation.kind() == TypeKind::List)) {
    return operation.helper("list", "concat", {operation.types.element(type)});
  }
  if (auto hook = operation.hook(type, hook_name, operation.parameters, operation.result)) return *hook;
  Unsupported refusal = operation.refuse(fmt::format("does not support `{}`", symbol));
  if (operation.decl()) refusal.hint = fmt::format("define `{}`, taking and returning `Self`", hook_name);
  return refusal;
}

Plan plan_cast(const Operation& operation) {
  return Primitive{operation.subject() == operation.result ? Op::Use : Op::Cast};
}

sem::Scalar number_kind(const Operation& operation) {
  require_well_formed(sem::is_number(operation.subject()), "only a number has a range");
  return static_cast<sem::Scalar>(operation.subject().index);
}

Plan plan_largest(const Operation& operation) {
  const sem::Scalar kind = number_kind(operation);
  if (kind == sem::Scalar::F32) return Known{double{std::numeric_limits<float>::max()}};
  if (incnsem::is_float(kind)) return Known{std::numeric_limits<double>::max()};
  return Known{static_cast<Int128>(~UInt128{0} >> (128 - incnsem::bit_width(kind) + incnsem::is_signed(kind)))};
}

Plan plan_smallest(const Operation& operation) {
  const sem::Scalar kind = number_kind(operation);
  return Known{static_cast<Int128>(incnsem::is_signed(kind) ? ~UInt128{0} << (incnsem::bit_width(kind) - 1) : 0)};
}

bool is_table(const Operation& operation) {
  return operation.kind() == TypeKind::Set || operation.kind() == TypeKind::Dict;
}

sem::Callee table_helper(const Operation& operation, std::string_view name) {
  const TypeId table = operation.subject();
  return operation.helper("dict", name, {operation.types.element(table), operation.types.mapped(table)});
}

Plan plan_has_item(const Operation& operation) {
  const TypeId type = operation.subject();
  if (operation.kind() == TypeKind::List) return operation.helper("list", "contains", {operation.types.element(type)});
  if (is_table(operation)) return table_helper(operation, "contains_key");
  return operation.refuse("does not support `in`");
}

Plan plan_iterate(const Operation& operation) {
  const TypeId type = operation.subject();
  if (operation.kind() == TypeKind::Generator) return Primitive{};
  if (operation.kind() == TypeKind::List) return operation.helper("list", "iter", {operation.types.element(type)});
  if (is_table(operation)) return table_helper(operation, "iter");
  return operation.refuse("cannot be iterated");
}

Plan plan_next_item(const Operation& operation) {
  if (operation.kind() != TypeKind::Generator) return operation.refuse("has no method `__next__`");
  return operation.helper("iterator", "__next__", {operation.types.element(operation.subject())});
}

constexpr ir::LocalId kEntry{1};

void write_key_at(Writer& writer) { writer.return_value(read(ir::key_of(Writer::argument(0), kEntry))); }

void write_value_at(Writer& writer) { writer.return_value(read(ir::value_of(Writer::argument(0), kEntry))); }

void write_set_value_at(Writer& writer) {
  writer.assign(ir::value_of(Writer::argument(0), kEntry), read(Writer::argument(2)));
  writer.return_value(ir::unit_constant());
}

void write_assign(Writer& writer) {
  writer.assign(Writer::argument(0), read(Writer::argument(1)));
  writer.return_value(ir::unit_constant());
}

void write_catch_failure(Writer& writer) {
  writer.return_computed(Op::CallCatching, {read(Writer::argument(0))},
                         writer.refer_to(writer.operation.helper("builtins", "call_block")));
}

void vacate(Writer& writer, const ir::Place& place, TypeId type) {
  GroundTypes& types = writer.operation.types;
  const TypeKind kind = writer.operation.program.types.kind(type);
  if (types.is_record(type)) {
    for (uint32_t i = 0; const TypeId field : types.variants(type)[0]) vacate(writer, ir::field_of(place, i++), field);
  } else if (type == sem::kStr || kind == TypeKind::Option || (kind >= TypeKind::Bytes && kind <= TypeKind::Dict)) {
    writer.assign(place, read(writer.call(writer.operation.helper("operations", "default", {type}), {})));
  }
}

void write_vacate(Writer& writer) {
  vacate(writer, Writer::argument(0), writer.operation.subject());
  writer.return_value(ir::unit_constant());
}

template <Op kOp>
Plan always(const Operation&) {
  return Primitive{kOp};
}

template <void (*kWrite)(Writer&)>
Plan written_by(const Operation&) {
  return kWrite;
}

}  // namespace

Planners primitive_planners() {
  return {
      {"add", [](const Operation& o) { return plan_arithmetic(o, Op::Add, "+", "__add__"); }},
      {"subtract", [](const Operation& o) { return plan_arithmetic(o, Op::Subtract, "-", "__sub__"); }},
      {"multiply", [](const Operation& o) { return plan_arithmetic(o, Op::Multiply, "*", "__mul__"); }},
      {"cast", plan_cast},
      {"largest", plan_largest},
      {"smallest", plan_smallest},
      {"identity", always<Op::Use>},
      {"length", always<Op::Length>},
      {"call_value", always<Op::CallValue>},
      {"has_item", plan_has_item},
      {"iterate", plan_iterate},
      {"next_item", plan_next_item},
      {"key_at", written_by<write_key_at>},
      {"value_at", written_by<write_value_at>},
      {"set_value_at", written_by<write_set_value_at>},
      {"vacate", written_by<write_vacate>},
      {"assign", written_by<write_assign>},
      {"catch_failure", written_by<write_catch_failure>},
  };
}

}  // namespace incan::mono
