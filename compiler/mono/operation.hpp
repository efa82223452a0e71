#pragma once

#include "compiler/mono/plan.hpp"

// What the files that plan operations share.
namespace incan::mono {

/// A call with ground type arguments, and the means to plan it. Its types are canonical.
class Operation {
 public:
  Operation(sem::Library& library, GroundTypes& types, const sem::Callee& callee);

  sem::Library& library;
  sem::Program& program;
  GroundTypes& types;
  TypeList arguments;  ///< The type arguments.
  TypeList parameters;
  std::vector<bool> lent;
  TypeId result;

  /// The type that the operation is about: its first type argument, which for a trait's method is `Self`.
  TypeId subject() const { return arguments[0]; }
  sem::TypeKind kind() const { return program.types.kind(subject()); }
  /// The subject's declaration, if it has one.
  const sem::Decl* decl() const;

  /// A function of `std.core.MODULE`.
  sem::Callee helper(std::string_view module, std::string_view name, TypeList type_arguments = {}) const;
  /// The method of a declared type that has this name and signature and changes none of its arguments.
  std::optional<sem::Callee> hook(TypeId type, std::string_view name, const TypeList& takes, TypeId gives) const;
  /// "`SUBJECT` `complaint`", with the advice to derive `derive` where the subject is a declared type.
  Unsupported refuse(std::string_view complaint, std::string_view derive = {}) const;
};

/// Writes the body of a generated function, over checker types.
class Writer : public ir::Builder {
 public:
  Writer(const Operation& operation, ir::GenericFunction& function);

  const Operation& operation;

  static ir::Place argument(size_t position) { return ir::place_of(ir::LocalId(position)); }
  /// The `index` by which a statement names the callee.
  uint32_t refer_to(sem::Callee callee);
  ir::LocalId call(const sem::Callee& callee, std::vector<ir::Operand> operands);
  /// Returns what the statement computes.
  void return_computed(ir::Op op, std::vector<ir::Operand> operands, uint32_t index = 0);

  /// Calls `inside(variant, fields)` in a branch for each variant of `value`, or just once for a record.
  void for_each_variant(const ir::Place& value, TypeId type,
                        const std::function<void(uint32_t, const TypeList&)>& inside);
  ir::Place field(const ir::Place& value, TypeId type, uint32_t variant, uint32_t index) const;
  /// Makes a record, or that variant of an enum.
  ir::Operand construct(TypeId type, uint32_t variant, std::vector<ir::Operand> fields);

 private:
  ir::GenericFunction& function_;
};

inline Primitive intrinsic(incnsem::Intrinsic which) { return {ir::Op::Intrinsic, static_cast<uint32_t>(which)}; }

/// Planners by the names that `@builtin` gives.
using Planners = std::map<std::string_view, Plan (*)(const Operation&)>;

Planners comparison_planners();
Planners declared_type_planners();
Planners json_planners();
Planners library_trait_planners();
Planners primitive_planners();
Planners text_planners();
Planners union_planners();

}  // namespace incan::mono
