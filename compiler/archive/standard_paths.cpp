#include "compiler/archive/standard_paths.hpp"

#include <algorithm>

#include "compiler/check/declarations.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/checked/stored_names.hpp"
#include "compiler/ir/walk.hpp"

namespace incan::archive {
namespace {

using namespace sem;
using Part = StandardPath::Part;
using StepKind = ir::Step::Kind;

std::string module_name(const Program& program, ModuleId module) {
  std::string name = program.modules[module].path.substr(std::string_view("std::").size());
  for (size_t at = name.find("::"); at != std::string::npos; at = name.find("::", at)) name.replace(at, 2, ".");
  return name;
}

check::Symbol lookup(check::Context& context, const StandardPath& path) {
  if (!context.loader.standard(path.module)) return {};
  return check::lookup_standard(context, path.module, path.type.empty() ? path.name : path.type);
}

/// No id after a step into bytes, or into the unit that a set's element maps to.
TypeId type_after(Program& program, TypeId type, const ir::Step& step) {
  const TypeKind kind = program.types.kind(type);
  if (kind == TypeKind::Nominal) {
    const Decl& decl = program.decl_of(type);
    return program.member_type(type, step.kind == StepKind::Field ? decl.fields[step.index].type
                                                                  : decl.variants[step.variant].payload[step.index]);
  }
  const size_t argument = kind == TypeKind::Tuple        ? step.index
                          : kind == TypeKind::Result     ? step.variant
                          : step.kind == StepKind::Value ? 1
                                                         : 0;
  return argument < program.types[type].arguments.size() ? program.types.argument(type, argument) : TypeId();
}

}  // namespace

void StandardPaths::scan(const ir::GenericFunction& code) {
  for (const ir::Body& body : code.bodies) {
    ir::for_each_statement(body.statements, [&](const ir::Statement& statement) {
      const auto walk = [&](const ir::Place& place, bool opens_end) {
        follow(place.local ? body[place.local].type : program_.globals[GlobalId(place.global.index)].type, place.path,
               opens_end);
      };
      if (statement.target) {
        walk(*statement.target, statement.op == ir::Op::MakeRecord || statement.op == ir::Op::MakeVariant);
      }
      for (const ir::Operand& operand : statement.operands) {
        const auto* read = std::get_if<ir::Read>(&operand);
        if (read != nullptr) walk(read->place, statement.op == ir::Op::Switch || statement.op == ir::Op::Tag);
      }
    });
  }
}

void StandardPaths::open(TypeId type) {
  if (program_.types.kind(type) == TypeKind::Nominal) opened_.emplace(program_.types[type].index);
}

void StandardPaths::follow(TypeId type, std::span<const ir::Step> path, bool opens_end) {
  for (; type && !path.empty(); path = path.subspan(1)) {
    const ir::Step& step = path.front();
    if (step.kind == StepKind::Required) {
      // The step has only the field's name, so it may be that of any trait.
      for (const Decl& decl : program_.decls) {
        const auto field = std::ranges::find(decl.fields, program_.required_fields[step.index], &Field::name);
        if (decl.kind == DeclKind::Trait && field != decl.fields.end()) follow(field->type, path.subspan(1), opens_end);
      }
      return;
    }
    if (step.kind == StepKind::Member) {
      type = TypeId(step.index);
    } else {
      open(type);
      type = type_after(program_, type, step);
    }
  }
  if (type && opens_end) open(type);
}

StandardPath StandardPaths::of(DeclId decl) const {
  const Decl& declared = program_.decls[decl];
  return {module_name(program_, declared.module), "", std::string(declared.name),
          opened_.contains(decl) ? stored_layout(program_, decl) : ""};
}

StandardPath StandardPaths::of(FunctionId function) {
  if (functions_.empty()) list_functions();
  return functions_.at(function);
}

StandardPath StandardPaths::of(GlobalId global) const {
  const Global& declared = program_.globals[global];
  return {module_name(program_, declared.module), "", std::string(declared.name), stored_name(program_, declared.type)};
}

/// A default or a validator has no name, and is found from what it belongs to.
void StandardPaths::list_functions() {
  for (FunctionId id(0); id.index < program_.functions.size(); ++id.index) {
    const Function& function = program_.functions[id];
    if (!context_.is_standard(function.module) || function.kind == FunctionKind::Generated) continue;
    StandardPath path{module_name(program_, function.owner ? program_.decls[function.owner].module : function.module),
                      std::string(function.owner ? program_.decls[function.owner].name : ""),
                      std::string(function.name), stored_signature(program_, id)};
    functions_[id] = path;
    for (path.part = Part::ParameterDefault; path.parameter < function.parameters.size(); ++path.parameter) {
      functions_[function.parameters[path.parameter].default_value.function] = path;
    }
  }
  for (const Decl& decl : program_.decls) {
    if (!context_.is_standard(decl.module)) continue;
    StandardPath path{module_name(program_, decl.module), std::string(decl.name), "", "", Part::Validator};
    functions_[decl.validator] = path;
    path.part = Part::FieldDefault;
    for (const Field& field : decl.fields) {
      path.name = field.name;
      functions_[field.default_value] = path;
    }
  }
}

DeclId find_standard_type(check::Context& context, const StandardPath& path) {
  const DeclId decl = lookup(context, path).decl;
  return decl && (path.shape.empty() || path.shape == stored_layout(context.program, decl)) ? decl : DeclId();
}

FunctionId find_standard_function(check::Context& context, const StandardPath& path) {
  const Program& program = context.program;
  const check::Symbol symbol = lookup(context, path);
  std::vector<FunctionId> overloads = symbol.functions;
  if (symbol.decl) {
    const Decl& decl = program.decls[symbol.decl];
    if (path.part == Part::Validator) return decl.validator;
    if (path.part == Part::FieldDefault) {
      const auto field = std::ranges::find(decl.fields, path.name, &Field::name);
      return field == decl.fields.end() ? FunctionId() : field->default_value;
    }
    std::ranges::copy_if(decl.methods, std::back_inserter(overloads),
                         [&](FunctionId id) { return program.functions[id].name == path.name; });
  }
  const auto found =
      std::ranges::find(overloads, path.shape, [&](FunctionId id) { return stored_signature(program, id); });
  if (found == overloads.end()) return {};
  if (path.part == Part::Whole) return *found;
  const std::vector<Parameter>& parameters = program.functions[*found].parameters;
  return path.parameter < parameters.size() ? parameters[path.parameter].default_value.function : FunctionId();
}

GlobalId find_standard_global(check::Context& context, const StandardPath& path) {
  const GlobalId global = lookup(context, path).global;
  return global && path.shape == stored_name(context.program, check::global_type(context, global)) ? global
                                                                                                   : GlobalId();
}

}  // namespace incan::archive
