#include "compiler/check/targets.hpp"

#include <algorithm>

#include "compiler/check/members.hpp"
#include "compiler/check/module_logger.hpp"
#include "compiler/check/newtypes.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {

Target function_target(BodyContext& cx, sem::Callee callee, const std::vector<TypeId>& written, Span span) {
  const sem::Function& function = cx.program.functions[callee.function];
  const size_t fixed = callee.type_arguments.size();
  const auto own = std::count_if(function.type_params.begin() + static_cast<ptrdiff_t>(fixed),
                                 function.type_params.end(), [&](ParamId id) { return !cx.program.params[id].hidden; });
  const bool fits = written.empty() || std::ssize(written) == own;
  if (fits) {
    callee.type_arguments.insert(callee.type_arguments.end(), written.begin(), written.end());
  } else {
    cx.refuse(span,
              fmt::format("`{}` takes {} type argument{}, but has {}", function.name, own, own == 1 ? "" : "s",
                          written.size()),
              own > std::ssize(written) ? "write `_` for each one that should be inferred" : "");
  }
  while (callee.type_arguments.size() < function.type_params.size()) {
    callee.type_arguments.push_back(fits ? cx.inference.fresh() : sem::kError);
  }
  Target target{Target::Form::Function, function.name, cx.program.callee_type(callee, function.result)};
  const size_t presets = cx.context.recipes[callee.function].preset_count;
  for (const sem::Parameter& parameter : function.parameters) {
    Formal formal{parameter.name, cx.program.callee_type(callee, parameter.type), parameter.marked, parameter.kind,
                  parameter.default_value};
    for (TypeId& argument : formal.default_value.type_arguments) {
      argument = cx.program.callee_type(callee, argument);
    }
    formal.keyword_only = target.formals.size() + presets >= function.parameters.size();
    target.formals.push_back(std::move(formal));
  }
  target.thaws = cx.program.modules[function.module].standard;
  target.callee = std::move(callee);
  return target;
}

Target value_target(BodyContext& cx, ExprId value) {
  const sem::Type& type = cx.types[cx.type_of(value)];
  const sem::Expr& expr = cx.tree[value];
  Target target{.form = Target::Form::Value,
                .name = expr.kind == ExprKind::Local ? cx.tree[LocalId(expr.index)].name : "",
                .result = type.arguments.back(),
                .value = value};
  for (size_t i = 0; i < type.marked.size(); ++i) {
    target.formals.push_back({{}, type.arguments[i], type.marked[i]});
  }
  if (type.keyword_rest) {
    target.formals.back().kind = sem::ParameterKind::KeywordRest;
  }
  if (type.positional_rest) {
    target.formals[target.formals.size() - (type.keyword_rest ? 2 : 1)].kind = sem::ParameterKind::PositionalRest;
  }
  return target;
}

Target constructor_target(BodyContext& cx, TypeId type) {
  const DeclId id(cx.types[type].index);
  const sem::Decl& decl = cx.program.decls[id];
  const bool is_newtype = decl.kind == sem::DeclKind::Newtype;
  Target target{is_newtype ? Target::Form::Newtype : Target::Form::Record, decl.name, type};
  for (const sem::Field& field : decl.fields) {
    const size_t position = target.formals.size();
    target.formals.push_back(
        {.name = is_newtype ? "value" : field.name,
         .type = cx.program.member_type(type, field.type),
         .default_value = {field.default_value, cx.types[type].arguments},
         .alias = field.alias ? std::string_view(*field.alias) : "",
         .keyword_only = !is_newtype && (position != 0 || !is_standard_type(cx.program, type, "ValidationError")),
         .hidden = decl.kind == sem::DeclKind::Model && !can_see(cx, id, position)});
  }
  if (is_standard_type(cx.program, type, "ValidationError")) {
    std::ranges::for_each(target.formals, [](Formal& formal) { formal.hidden = false; });
  }
  return target;
}

Target variant_target(BodyContext& cx, TypeId type, uint32_t variant) {
  const sem::Variant& declared = cx.program.decl_of(type).variants[variant];
  Target target{.form = Target::Form::Variant, .name = declared.name, .result = type, .variant = variant};
  for (const TypeId payload : declared.payload) {
    target.formals.push_back({{}, cx.program.member_type(type, payload)});
  }
  return target;
}

TypeId signature_of(BodyContext& cx, const Target& target) {
  sem::Type type{TypeKind::Function};
  for (const Formal& formal : target.formals) {
    if (!formal.keyword_only || formal.is_required()) {
      type.arguments.push_back(formal.type);
      type.marked.push_back(formal.marked);
      type.positional_rest = type.positional_rest || formal.kind == sem::ParameterKind::PositionalRest;
      type.keyword_rest = type.keyword_rest || formal.kind == sem::ParameterKind::KeywordRest;
    }
  }
  type.arguments.push_back(target.result);
  return cx.types.intern(type);
}

ExprId build_application(BodyContext& cx, const Target& target, Exprs operands, std::vector<uint32_t> order,
                         Span span) {
  if (std::ranges::is_sorted(order)) {
    order.clear();
  }
  ExprId node;
  switch (target.form) {
    case Target::Form::Record: return construct_record(cx, target, std::move(operands), std::move(order), span);
    case Target::Form::Newtype: return construct_newtype(cx, target.result, operands[0], span);
    case Target::Form::Variant: return cx.tree.variant(target.result, target.variant, span, std::move(operands));
    case Target::Form::Function:
      if (const ExprId logger = requested_logger(cx, target.callee.function, operands, span)) {
        return logger;
      }
      node = cx.tree.with_callee(ExprKind::Call, target.callee, target.result, span, std::move(operands));
      break;
    case Target::Form::Value:
      operands.insert(operands.begin(), target.value);
      node = cx.tree.add(ExprKind::CallValue, target.result, span, std::move(operands));
      if (!order.empty()) {
        std::ranges::for_each(order, [](uint32_t& position) { ++position; });
        order.insert(order.begin(), 0);
      }
  }
  cx.tree[node].order = std::move(order);
  return node;
}

ExprId default_of(BodyContext& cx, const Formal& formal, Span span) {
  return formal.preset ? formal.preset : cx.tree.with_callee(ExprKind::Call, formal.default_value, formal.type, span);
}

}  // namespace incan::check
