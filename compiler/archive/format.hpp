#pragma once

#include "compiler/archive/stored_order.hpp"

// The stored form of a checked library. Each `transfer` both writes and reads, so the two cannot drift apart.
// Stored packages must stay readable: to change a `transfer`, raise kVersion and keep the old form for older archives.
//
// An interface is: the version; the paths of its modules; an entry for each type declaration, function and global that
// says whether it is the package's own or where else it lies; the number of type parameters; the types, each after its
// arguments; the definitions of the parameters and of the own entities; the namespaces; and the initialisation order.
// The bodies are: the files that their spans point into, then each function's number and Body IR.
namespace incan::archive {

constexpr uint32_t kVersion = 1;

enum class Home : uint8_t { Own, Standard, Package };
constexpr auto stored_order(Home /*tag*/) { return std::array{Home::Own, Home::Standard, Home::Package}; }

/// How a declaration of the standard library is found again.
struct StandardPath {
  enum class Part : uint8_t { Whole, ParameterDefault, FieldDefault, Validator };
  std::string module;
  std::string type;  ///< Empty outside a type.
  std::string name;
  /// What the stored code relies on, as `checked/stored_names.hpp` spells it: a function's signature, which also
  /// chooses among overloads, or a global's type. Of a type its layout, but only if the code names its members.
  std::string shape;
  Part part = Part::Whole;
  uint32_t parameter = 0;
};

constexpr auto stored_order(StandardPath::Part /*tag*/) {
  using enum StandardPath::Part;
  return std::array{Whole, ParameterDefault, FieldDefault, Validator};
}

/// A name that a namespace offers.
struct Entry {
  std::string_view name;
  check::Symbol symbol;  ///< Missing if its features were off in the bake; Error if several modules declare the name.
  std::vector<std::string> features;
};

struct Namespace {
  std::string path;  ///< `pub::shapes::circle`
  std::vector<Entry> entries;
  std::vector<sem::DeclId> derivable;
};

template <class Io>
void transfer(Io& io, StandardPath& path) {
  io(path.module, path.type, path.name, path.shape, path.parameter, path.part);
}

template <class Io>
void transfer(Io& io, sem::Type& type) {
  using sem::TypeKind;
  io(type.kind);
  const auto index_as = [&]<class Id>(Id id) {
    io(id);
    type.index = id.index;
  };
  switch (type.kind) {
    case TypeKind::Scalar: io(type.index, type.precision, type.scale); break;
    case TypeKind::Nominal: index_as(sem::DeclId(type.index)); break;
    case TypeKind::Param: index_as(sem::ParamId(type.index)); break;
    case TypeKind::Opaque: index_as(sem::FunctionId(type.index)); break;
    case TypeKind::Function: io(type.marked, type.positional_rest, type.keyword_rest); break;
    default: break;
  }
  io(type.frozen, type.arguments);
}

template <class Io>
void transfer(Io& io, sem::TypeParam& param) {
  io(param.name, param.bounds, param.hidden);
}

template <class Io>
void transfer(Io& io, sem::Callee& callee) {
  io(callee.function, callee.type_arguments);
}

template <class Io>
void transfer(Io& io, sem::Field& field) {
  io(field.name, field.type, field.is_public, field.default_value, field.alias, field.description);
}

template <class Io>
void transfer(Io& io, sem::Variant& variant) {
  io(variant.name, variant.payload, variant.raw);
}

template <class Io>
void transfer(Io& io, sem::Adoption& adoption) {
  io(adoption.trait);
}

template <class Io>
void transfer(Io& io, std::pair<sem::Derive, Span>& derive) {
  io(derive.first);
}

template <class Io>
void transfer(Io& io, std::pair<std::string_view, uint32_t>& variant) {
  io(variant.first, variant.second);
}

template <class Io>
void transfer(Io& io, sem::Decl& decl, check::DeclSource& source) {
  io(decl.kind);
  io(decl.name, decl.module, decl.is_public, decl.type_params, decl.self_param, decl.fields, decl.variants,
     decl.raw_type);
  io(decl.adoptions, decl.methods, decl.derives, decl.validator, source.coerces, source.has_hook);
  std::vector<std::pair<std::string_view, uint32_t>> variants(source.variants.begin(), source.variants.end());
  io(variants);
  source.variants = {variants.begin(), variants.end()};
}

template <class Io>
void transfer(Io& io, sem::Parameter& parameter) {
  io(parameter.name, parameter.type, parameter.is_mut, parameter.marked, parameter.default_value);
  io(parameter.kind);
}

template <class Io>
void transfer(Io& io, sem::Function& function) {
  io(function.kind);
  io(function.name, function.module, function.owner, function.is_public, function.is_generator, function.is_abstract);
  io(function.is_decorated, function.type_params, function.parameters, function.result, function.for_trait);
  io(function.result_bound, function.revealed, function.awaited);
}

template <class Io>
void transfer(Io& io, sem::Global& global) {
  io(global.kind);
  io(global.name, global.module, global.type, global.initializer);
}

template <class Io>
void transfer(Io& io, Entry& entry) {
  check::Symbol& symbol = entry.symbol;
  io(symbol.kind);
  io(entry.name, entry.features, symbol.functions, symbol.decl, symbol.variant, symbol.global, symbol.aliased,
     symbol.alias_params);
}

template <class Io>
void transfer(Io& io, Namespace& space) {
  io(space.path, space.entries, space.derivable);
}

template <class Io>
void transfer(Io& io, ir::Decimal& decimal) {
  io(decimal.coefficient, decimal.written_scale);
}

template <class Io>
void transfer(Io& /*io*/, std::monostate& /*unit*/) {}

template <class Io>
void transfer(Io& io, ir::Step& step) {
  io(step.kind);
  io(step.variant, step.position.index);
  if (step.kind == ir::Step::Kind::Member) {
    sem::TypeId member(step.index);
    io(member);
    step.index = member.index;
  } else if (step.kind == ir::Step::Kind::Required) {
    io.required_field(step.index);
  } else {
    io(step.index);
  }
}

template <class Io>
void transfer(Io& io, ir::Place& place) {
  sem::GlobalId global(place.global.index);
  io(place.local.index, global, place.path);
  place.global.index = global.index;
}

template <class Io>
void transfer(Io& io, ir::Read& read) {
  io(read.place, read.span);
  io(read.ownership);
}

template <class Io>
void transfer(Io& io, ir::Constant& constant) {
  io(constant.type, constant.value);
}

template <class Io>
void transfer(Io& io, ir::Statement& statement) {
  io(statement.op);
  if (statement.op == ir::Op::Intrinsic) {
    io.intrinsic(statement.index);
  } else {
    io(statement.index);
  }
  io(statement.target, statement.operands, statement.span, statement.blocks);
}

template <class Io>
void transfer(Io& io, ir::Local& local) {
  io(local.type, local.name);
  io(local.passing);
}

template <class Io>
void transfer(Io& io, ir::Body& body) {
  io(body.kind);
  io(body.name, body.span, body.hidden, body.locals, body.parameter_count, body.capture_count, body.label_count,
     body.result, body.statements);
}

template <class Io>
void transfer(Io& io, ir::NestedBody& nested) {
  io(nested.index);
}

template <class Io>
void transfer(Io& io, ir::GenericFunction& function) {
  io(function.bodies, function.callees);
}

}  // namespace incan::archive
