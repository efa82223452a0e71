#include "compiler/archive/validation.hpp"

#include <algorithm>

#include "compiler/checked/handles.hpp"
#include "compiler/ir/walk.hpp"
#include "incnsem/encoding.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::archive {
namespace {

using namespace sem;

void require(bool holds, const char* what) {
  if (!holds) throw incnsem::DecodeError(what);
}

template <class Ids>
bool all_exist(const Ids& ids) {
  return std::ranges::all_of(ids, [](auto id) { return static_cast<bool>(id); });
}

bool is_trait(const Program& program, TypeId type) {
  return type && program.types.kind(type) == TypeKind::Nominal && program.decl_of(type).kind == DeclKind::Trait;
}

void validate_callee(const Program& program, const Callee& callee) {
  require(callee.function && all_exist(callee.type_arguments) &&
              callee.type_arguments.size() == program.functions[callee.function].type_params.size(),
          "a call has the wrong type arguments");
}

/// Of a default, a validator or an initialiser, which the compiler calls on its own.
void validate_helper(const Program& program, FunctionId id, size_t type_param_count, size_t parameter_count) {
  require(!id || (program.functions[id].type_params.size() == type_param_count &&
                  program.functions[id].parameters.size() == parameter_count),
          "a default, validator or initialiser has the wrong signature");
}

/// Whether showing the function's opaque result would come to that result again.
bool hides_behind_itself(const Program& program, FunctionId function) {
  std::set<TypeId> seen;
  for (std::vector<TypeId> pending{program.functions[function].result_bound}; !pending.empty();) {
    const TypeId next = pending.back();
    pending.pop_back();
    if (!next || !program.types.mentions(next, TypeKind::Opaque) || !seen.insert(next).second) continue;
    const Type& type = program.types[next];
    pending.insert(pending.end(), type.arguments.begin(), type.arguments.end());
    if (type.kind != TypeKind::Opaque) continue;
    if (type.index == function.index) return true;
    pending.push_back(program.functions[FunctionId(type.index)].result_bound);
  }
  return false;
}

void validate_members(const Program& program, const Decl& decl) {
  const bool is_enum = decl.kind == DeclKind::Enum;
  require(is_enum ? decl.fields.empty() : decl.variants.empty() && !decl.raw_type, "a type has the wrong members");
  for (const Field& field : decl.fields) {
    require(static_cast<bool>(field.type), "a field has no type");
    validate_helper(program, field.default_value, decl.type_params.size(), 0);
  }
  for (const Variant& variant : decl.variants) {
    require(all_exist(variant.payload), "a payload has no type");
    require(!decl.raw_type || std::holds_alternative<std::string>(variant.raw) ||
                std::holds_alternative<Int128>(variant.raw),
            "a variant has no raw value");
  }
  validate_helper(program, decl.validator, decl.type_params.size(), 1);
  if (!decl.validator) return;
  const TypeId result = program.functions[decl.validator].result;
  require(decl.kind == DeclKind::Newtype && result && program.types.kind(result) == TypeKind::Result,
          "a validator gives no result");
}

void validate_statement(const Program& program, const ir::GenericFunction& code, const ir::Body& body,
                        const ir::Statement& statement) {
  ir::for_each_place(statement, [&](const ir::Place& place) {
    require(static_cast<bool>(place.local) != static_cast<bool>(place.global), "a place has no single root");
    for (const ir::Step& step : place.path)
      require(step.kind != ir::Step::Kind::Member || TypeId(step.index), "a union member has no type");
  });
  ir::for_each_local(statement,
                     [&](ir::LocalId local) { require(local.index < body.locals.size(), "a local does not exist"); });
  for (const ir::Operand& operand : statement.operands) {
    const auto* constant = std::get_if<ir::Constant>(&operand);
    require(constant == nullptr || constant->type, "a constant has no type");
  }
  require(statement.op != ir::Op::Drop || (statement.operands.size() == 1 && ir::local_of(statement.operands[0])),
          "a drop names no local");
  if (!ir::names_function(statement.op)) return;
  require(statement.index < code.callees.size(), "a callee does not exist");
  if (const auto* callee = std::get_if<Callee>(&code.callees[statement.index]);
      callee != nullptr && statement.op != ir::Op::MakeClosure) {
    require(statement.operands.size() == program.functions[callee->function].parameters.size(),
            "a call has the wrong number of arguments");
  }
}

}  // namespace

void validate_shape(const Type& type) {
  const size_t count = type.arguments.size();
  bool fits = all_exist(type.arguments);
  switch (type.kind) {
    case TypeKind::Scalar: {
      const bool is_decimal = type.index == static_cast<uint32_t>(Scalar::Decimal);
      fits = count == 0 && type.index <= kStr.index && is_decimal == (type.precision != 0) && type.precision <= 38 &&
             type.scale <= type.precision;
      break;
    }
    case TypeKind::Bytes:
    case TypeKind::Never: fits = count == 0; break;
    case TypeKind::Param: fits = count == 0 && ParamId(type.index); break;
    case TypeKind::Nominal:
    case TypeKind::Opaque: fits = fits && DeclId(type.index); break;
    case TypeKind::Dict:
    case TypeKind::Result: fits = fits && count == 2; break;
    case TypeKind::Tuple:
    case TypeKind::Union: fits = fits && count > 0; break;
    case TypeKind::Function:
      fits = fits && count == type.marked.size() + 1 &&
             count > (type.positional_rest ? 1U : 0U) + (type.keyword_rest ? 1U : 0U);
      break;
    default: fits = fits && count == 1;
  }
  const bool can_freeze = (type.kind >= TypeKind::Bytes && type.kind <= TypeKind::Dict) ||
                          (type.kind == TypeKind::Scalar && type.index == kStr.index);
  require(fits && (can_freeze || !type.frozen), "a type is malformed");
}

void validate_arity(const Program& program, TypeId id) {
  const Type& type = program.types[id];
  if (type.kind == TypeKind::Nominal) {
    require(type.arguments.size() == program.decl_of(id).type_params.size(),
            "a type has the wrong number of arguments");
  } else if (type.kind == TypeKind::Opaque) {
    validate_callee(program, {FunctionId(type.index), type.arguments});
    require(is_trait(program, program.functions[FunctionId(type.index)].result_bound), "an opaque type has no trait");
    require(!hides_behind_itself(program, FunctionId(type.index)), "an opaque type is circular");
  }
}

void validate(const Program& program, const TypeParam& param) {
  require(std::ranges::all_of(param.bounds, [&](TypeId bound) { return is_trait(program, bound); }),
          "a bound is no trait");
}

void validate(const Program& program, DeclId id, const check::DeclSource& source) {
  const Decl& decl = program.decls[id];
  require(decl.module && all_exist(decl.type_params) && all_exist(decl.methods), "a type declaration is incomplete");
  require((decl.kind == DeclKind::Trait) == static_cast<bool>(decl.self_param) &&
              (decl.kind != DeclKind::Newtype || decl.fields.size() == 1),
          "a type declaration is malformed");
  validate_members(program, decl);
  for (const auto& [name, number] : source.variants) require(number < decl.variants.size(), "a variant does not exist");
  for (const FunctionId method : decl.methods)
    require(program.functions[method].owner == id, "a method belongs to another type");
  std::set<DeclId> seen;
  for (std::vector<DeclId> pending{id}; !pending.empty();) {
    const DeclId next = pending.back();
    pending.pop_back();
    for (const Adoption& adoption : program.decls[next].adoptions) {
      require(is_trait(program, adoption.trait) && program.types[adoption.trait].index != id.index,
              "an adoption is no trait, or is circular");
      if (const DeclId trait(program.types[adoption.trait].index); seen.insert(trait).second) pending.push_back(trait);
    }
  }
}

void validate(const Program& program, const Function& function) {
  require(function.module && function.result && all_exist(function.type_params), "a signature is incomplete");
  require(!function.awaited || is_future(program, function.result), "an async function gives no future");
  require(!function.is_abstract || (function.owner && program.decls[function.owner].self_param),
          "a function without a body is in no trait");
  if (function.owner) {
    const Decl& owner = program.decls[function.owner];
    require(function.type_params.size() >= owner.type_params.size() + (owner.self_param ? 1 : 0),
            "a method lacks its owner's type parameters");
  }
  require((function.kind != FunctionKind::Method && function.kind != FunctionKind::Property) ||
              !function.parameters.empty(),
          "a method has no receiver");
  for (const Parameter& parameter : function.parameters) {
    require(static_cast<bool>(parameter.type), "a parameter has no type");
    const TypeKind gathered = parameter.kind == ParameterKind::KeywordRest ? TypeKind::Dict : TypeKind::List;
    require(parameter.kind == ParameterKind::Single || program.types.kind(parameter.type) == gathered,
            "a rest parameter is no collection");
    if (parameter.default_value.function) validate_callee(program, parameter.default_value);
  }
}

void validate(const Program& program, const Global& global) {
  require(global.module && global.type, "a global is incomplete");
  validate_helper(program, global.initializer, 0, 0);
}

void validate(const Program& program, const Entry& entry) {
  using Kind = check::Symbol::Kind;
  const check::Symbol& symbol = entry.symbol;
  require((symbol.kind == Kind::Functions) != symbol.functions.empty() && all_exist(symbol.functions),
          "a name has no function");
  require((symbol.kind == Kind::Decl || symbol.kind == Kind::Variant) == static_cast<bool>(symbol.decl),
          "a name has no type");
  require((symbol.kind == Kind::Global) == static_cast<bool>(symbol.global), "a name has no global");
  require((symbol.kind == Kind::TypeAlias) == static_cast<bool>(symbol.aliased), "an alias has no type");
  require(all_exist(symbol.alias_params), "an alias lacks a parameter");
  require(symbol.kind != Kind::Variant || symbol.variant < program.decls[symbol.decl].variants.size(),
          "a name has no variant");
}

void validate(const Program& program, const Function& function, const ir::GenericFunction& code) {
  require(!code.bodies.empty() && code.bodies[0].parameter_count == function.parameters.size(),
          "a body does not fit its signature");
  for (const auto& callee : code.callees) {
    if (const auto* nested = std::get_if<ir::NestedBody>(&callee)) {
      require(nested->index < code.bodies.size(), "a closure does not exist");
    } else {
      validate_callee(program, std::get<Callee>(callee));
    }
  }
  for (const ir::Body& body : code.bodies) {
    require(body.result && body.capture_count <= body.parameter_count && body.parameter_count <= body.locals.size(),
            "a body's parameters do not exist");
    require(is_valid_utf8(body.name), "a name is not UTF-8");
    for (const ir::Local& local : body.locals) require(static_cast<bool>(local.type), "a local has no type");
    ir::for_each_statement(body.statements,
                           [&](const ir::Statement& statement) { validate_statement(program, code, body, statement); });
  }
}

}  // namespace incan::archive
