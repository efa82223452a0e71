#include "compiler/check/names.hpp"

#include <algorithm>

#include "compiler/check/builtins.hpp"
#include "compiler/check/calls.hpp"
#include "compiler/check/closures.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/expressions.hpp"
#include "compiler/check/members.hpp"
#include "compiler/check/module_logger.hpp"
#include "compiler/check/narrowing.hpp"
#include "compiler/check/provider_operations.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/targets.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {
namespace {

using Kind = Symbol::Kind;

TypeSite inferring_site(BodyContext& cx) {
  return {[&cx](TypeId trait, Span span) {
            cx.obligations.push_back({cx.inference.fresh(), trait, span});
            return cx.obligations.back().type;
          },
          [&cx] { return cx.inference.fresh(); }};
}

bool is_class_method(const BodyContext& cx) {
  const ast::Function* syntax = cx.context.recipes[cx.function].syntax;
  if (syntax == nullptr || !cx.scope.owner) {
    return false;
  }
  const sem::DeclKind kind = cx.program.decls[cx.scope.owner].kind;
  const bool takes_cls =
      !syntax->parameters.empty() && syntax->parameters[0].name.text == "cls" && !syntax->parameters[0].type;
  const auto says_so = [&](const ast::Decorator& decorator) {
    return decorator_name(cx.syntax, decorator) == "classmethod";
  };
  return kind != sem::DeclKind::Enum && kind != sem::DeclKind::Newtype &&
         (takes_cls || std::ranges::any_of(syntax->decorators, says_so));
}

bool names_module(BodyContext& cx, ast::ExprId expression, std::string_view name) {
  return cx.syntax[expression].kind == ast::ExprKind::Name && cx.syntax[expression].name.text == name;
}

/// The variant that `owner.name` names, if `owner` is an enum.
Meaning variant_meaning(BodyContext& cx, TypeId owner, std::string_view name) {
  if (cx.kind_of(owner) != TypeKind::Nominal) {
    return {};
  }
  const DeclId decl(cx.types[cx.resolve(owner)].index);
  const auto& variants = cx.context.decl_sources[decl].variants;
  const auto found = variants.find(name);
  return found == variants.end() ? Meaning()
                                 : Meaning{{.kind = Kind::Variant, .decl = decl, .variant = found->second}, owner};
}

Meaning symbol_meaning(BodyContext& cx, Symbol symbol, ast::ExprId expression) {
  if (symbol.kind == Kind::Variant) {
    const TypeId type = instantiate(cx, symbol.decl);
    return {std::move(symbol), type};
  }
  if (symbol.kind == Kind::Missing || symbol.kind == Kind::Decl || symbol.kind == Kind::TypeAlias) {
    return {{}, type_from_expression(cx.context, cx.scope, expression, inferring_site(cx))};
  }
  return {std::move(symbol)};
}

/// Each prefix of a chain of members is asked about in turn, so a very long one is not walked to its start: only some
/// shorter prefix of it can name a declaration.
bool is_plainly_value(BodyContext& cx, ast::ExprId expression) {
  constexpr size_t kLongestPath = 64;
  const ast::Expr* root = &cx.syntax[expression];
  for (size_t length = 1; root->kind == ast::ExprKind::Member || root->kind == ast::ExprKind::Index; ++length) {
    if (length == kLongestPath) {
      return true;
    }
    root = &cx.syntax[root->operands[0]];
  }
  return root->kind != ast::ExprKind::Name || cx.locals.find(root->name.text);
}

ExprId unknown_name(BodyContext& cx, ast::Name name) {
  std::vector<std::string_view> others = cx.locals.names();
  std::ranges::copy(builtin_function_names(), std::back_inserter(others));
  report_unknown(cx.context, cx.scope.module, name, "name", std::move(others));
  return cx.tree.error(name.span);
}

}  // namespace

TypeId instantiate(BodyContext& cx, DeclId decl) {
  return cx.types.nominal(decl, cx.inference.fresh_types(cx.program.decls[decl].type_params.size()));
}

Meaning meaning_of(BodyContext& cx, ast::ExprId expression) {
  const ast::Expr& written = cx.syntax[expression];
  if (is_plainly_value(cx, expression)) {
    return {};
  }
  if (written.kind == ast::ExprKind::Name) {
    if (written.name.text == "cls" && is_class_method(cx)) {
      return {{}, cx.scope.self};
    }
    const bool is_param =
        std::ranges::count(cx.scope.params, written.name.text, [](const auto& param) { return param.first; }) != 0;
    return written.name.text == "_"
               ? Meaning()
               : symbol_meaning(cx, is_param ? Symbol() : lookup_path(cx.context, cx.scope.module, {written.name}),
                                expression);
  }
  const Meaning owner = meaning_of(cx, written.operands[0]);
  if (owner.symbol.kind == Kind::Error || owner.type == sem::kError) {
    return {{Kind::Error}};
  }
  if (written.kind == ast::ExprKind::Index) {
    return owner.type && owner.symbol.kind == Kind::Missing ? symbol_meaning(cx, {}, expression) : Meaning();
  }
  if (owner.symbol.kind == Kind::Module) {
    return symbol_meaning(cx, lookup_export(cx.context, owner.symbol.module, written.name, Code::Type), expression);
  }
  return owner.symbol.kind == Kind::Missing ? variant_meaning(cx, owner.type, written.name.text) : Meaning();
}

std::string_view builtin_name(BodyContext& cx, ast::ExprId expression) {
  const ast::Expr& written = cx.syntax[expression];
  if (written.kind == ast::ExprKind::Member) {
    const ast::Expr& owner = cx.syntax[written.operands[0]];
    return owner.kind == ast::ExprKind::Member && owner.name.text == "builtins" &&
                   names_module(cx, owner.operands[0], "std")
               ? written.name.text
               : "";
  }
  const bool is_free = written.kind == ast::ExprKind::Name && !cx.locals.find(written.name.text) &&
                       !cx.context.scopes[cx.scope.module].names.contains(written.name.text);
  return is_free ? written.name.text : "";
}

TypeId annotation_type(BodyContext& cx, ast::TypeId written) {
  const TypeId type = resolve_type(cx.context, cx.scope, written, inferring_site(cx));
  cx.tree.body.annotations.emplace_back(type, cx.syntax[written].span);
  return type;
}

LocalId declare_local(BodyContext& cx, ast::Name name, TypeId type, sem::LocalKind kind, bool is_mut) {
  check_bindable(cx.context, cx.scope.module, name);
  const LocalId local = cx.tree.body.locals.add({name.text, type, name.span, kind, is_mut});
  cx.locals.bind(name.text, {local});
  return local;
}

ExprId read_global(BodyContext& cx, GlobalId global, Span span) {
  if (capability_of(cx.context, global) != nullptr) {
    return cx.refuse(span, fmt::format("`{}` is a capability, not a value", cx.program.globals[global].name));
  }
  if (const ExprId logger = ambient_logger(cx, global, span)) {
    return logger;
  }
  return cx.tree.add(ExprKind::Global, global_type(cx.context, global), span, {}, global.index);
}

ExprId check_path(BodyContext& cx, ast::ExprId expression, TypeId expected) {
  const ast::Expr& written = cx.syntax[expression];
  const bool is_name = written.kind == ast::ExprKind::Name;
  if (const auto entry = is_name ? cx.locals.find(written.name.text) : std::nullopt) {
    return read_local(cx, *entry, written.span);
  }
  const Meaning meaning = meaning_of(cx, expression);
  if (meaning.symbol.kind == Kind::Error || meaning.type == sem::kError) {
    return cx.tree.error(written.span);
  }
  if (meaning.symbol.kind == Kind::Global) {
    return read_global(cx, meaning.symbol.global, written.span);
  }
  if (meaning.symbol.kind == Kind::Module) {
    return cx.refuse(written.span, fmt::format("`{}` is a module, not a value", written.name.text));
  }
  if (meaning.type && meaning.symbol.kind == Kind::Missing && cx.kind_of(expected) != TypeKind::Function) {
    return cx.kind_of(expected) == TypeKind::Token || expected == sem::kError
               ? cx.tree.constant({}, cx.types.make(TypeKind::Token, {meaning.type}), written.span)
               : cx.refuse(written.span, fmt::format("`{}` is a type, not a value", cx.display(meaning.type)));
  }
  if (std::vector<Target> targets = named_targets(cx, expression); !targets.empty()) {
    if (targets.size() > 1) {
      std::erase_if(targets, [&](const Target& target) {
        const Trial trial(cx);
        return !expected || !cx.inference.unify(signature_of(cx, target), expected);
      });
    }
    if (targets.size() != 1) {
      return cx.refuse(written.span, fmt::format("`{}` is overloaded", written.name.text),
                       "annotate the function type that is meant");
    }
    const Target& target = targets[0];
    if (target.form == Target::Form::Variant && target.formals.empty()) {
      return cx.tree.variant(target.result, target.variant, written.span);
    }
    return target_as_value(cx, target, expected, written.span);
  }
  if (is_name) {
    return std::ranges::count(builtin_function_names(), written.name.text) == 0
               ? unknown_name(cx, written.name)
               : cx.refuse(written.span, fmt::format("the builtin `{}` can only be called", written.name.text),
                           fmt::format("wrap it in a closure: `(x) => {}(x)`", written.name.text));
  }
  if (const Meaning owner = meaning_of(cx, written.operands[0]); owner.type && owner.symbol.kind == Kind::Missing) {
    return refuse_member(cx, owner.type, written.name, "variant or static method");
  }
  const ExprId owner = check_expression(cx, written.operands[0]);
  const ExprId member = try_member(cx, owner, written.name, written.span);
  return member ? member : refuse_member(cx, cx.type_of(owner), written.name, "field");
}

}  // namespace incan::check
