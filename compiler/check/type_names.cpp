#include "compiler/check/type_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/limits.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/rules/capabilities.hpp"

namespace incan::check {
namespace {

using sem::kError;
using sem::Scalar;
using sem::scalar;

constexpr std::pair<std::string_view, TypeId> kSimpleTypes[] = {
    {"int", sem::kInt},
    {"str", sem::kStr},
    {"float", sem::kFloat},
    {"bool", sem::kBool},
    {"None", sem::kUnit},
    {"Unit", sem::kUnit},
    {"bytes", sem::kBytes},
    {"FString", sem::kStr},
    {"fstring", sem::kStr},
    {"FrozenStr", sem::kFrozenStr},
    {"frozenstr", sem::kFrozenStr},
    {"i8", scalar(Scalar::I8)},
    {"i16", scalar(Scalar::I16)},
    {"i32", scalar(Scalar::I32)},
    {"i64", sem::kInt},
    {"i128", scalar(Scalar::I128)},
    {"isize", scalar(Scalar::ISize)},
    {"u8", scalar(Scalar::U8)},
    {"u16", scalar(Scalar::U16)},
    {"u32", scalar(Scalar::U32)},
    {"u64", scalar(Scalar::U64)},
    {"u128", scalar(Scalar::U128)},
    {"usize", scalar(Scalar::USize)},
    {"f32", scalar(Scalar::F32)},
    {"f64", scalar(Scalar::F64)},
    {"byte", scalar(Scalar::U8)},
    {"short", scalar(Scalar::I16)},
    {"smallint", scalar(Scalar::I16)},
    {"integer", scalar(Scalar::I32)},
    {"long", sem::kInt},
    {"bigint", sem::kInt},
    {"hugeint", scalar(Scalar::I128)},
    {"real", scalar(Scalar::F32)},
    {"fp32", scalar(Scalar::F32)},
    {"double", scalar(Scalar::F64)},
    {"fp64", scalar(Scalar::F64)},
};

constexpr int kAnyArity = -1;

struct Constructor {
  std::string_view name;
  TypeKind kind;
  int arity;
  bool frozen = false;
};

constexpr Constructor kConstructors[] = {
    {"list", TypeKind::List, 1},
    {"List", TypeKind::List, 1},
    {"Vec", TypeKind::List, 1},
    {"dict", TypeKind::Dict, 2},
    {"Dict", TypeKind::Dict, 2},
    {"HashMap", TypeKind::Dict, 2},
    {"set", TypeKind::Set, 1},
    {"Set", TypeKind::Set, 1},
    {"tuple", TypeKind::Tuple, kAnyArity},
    {"Tuple", TypeKind::Tuple, kAnyArity},
    {"Option", TypeKind::Option, 1},
    {"option", TypeKind::Option, 1},
    {"Result", TypeKind::Result, 2},
    {"result", TypeKind::Result, 2},
    {"Generator", TypeKind::Generator, 1},
    {"generator", TypeKind::Generator, 1},
    {"Union", TypeKind::Union, kAnyArity},
    {"Type", TypeKind::Token, 1},
    {"Callable", TypeKind::Function, 2},
    {"FrozenList", TypeKind::List, 1, true},
    {"frozenlist", TypeKind::List, 1, true},
    {"FrozenSet", TypeKind::Set, 1, true},
    {"frozenset", TypeKind::Set, 1, true},
    {"FrozenDict", TypeKind::Dict, 2, true},
    {"frozendict", TypeKind::Dict, 2, true},
    {"FrozenBytes", TypeKind::Bytes, 0, true},
    {"frozenbytes", TypeKind::Bytes, 0, true},
};

class TypeResolver {
 public:
  TypeResolver(Context& context, const TypeScope& scope, const TypeSite& site)
      : context_(context),
        types_(context.program.types),
        syntax_(context.syntax(scope.module)),
        scope_(scope),
        site_(site) {}

  TypeId resolve(ast::TypeId id) {
    return descend(context_, syntax_[id].span, [&] { return by_kind(syntax_[id]); });
  }

  TypeId by_kind(const ast::Type& written) {
    switch (written.kind) {
      case ast::TypeKind::Error: return kError;
      case ast::TypeKind::Named: return stand_in(named(written), written.span);
      case ast::TypeKind::Tuple:
        return written.arguments.empty() ? sem::kUnit : types_.make(TypeKind::Tuple, resolve_all(written.arguments));
      case ast::TypeKind::Union: return union_of(resolve_all(written.arguments));
      case ast::TypeKind::Function: return function(written);
      case ast::TypeKind::Reference:
        context_.diagnostics.report(Code::ReferenceReceiver, written.span, "a type cannot be written with `&`")
            .hint("write `T` for a value that is read, and `mut T` for a parameter that is changed");
        return kError;
      default: return fail(written.span, "expected a type");
    }
  }

  TypeId named(const ast::Type& written) {
    const std::string_view name = written.path[0].text;
    if (!written.constraints.empty() && !site_.allows_constraints) {
      return fail(written.span, "constraints belong on the underlying type of a newtype");
    }
    const bool is_decimal = name == "decimal" || name == "numeric" || name == "decimal128";
    if (is_decimal && lookup(context_, scope_.module, name).kind == Symbol::Kind::Missing) {
      return decimal(written);
    }
    if (const TypeId type = apply(written.path, resolve_all(written.arguments), written.span)) {
      return type;
    }
    if (written.path.size() > 1 || lookup(context_, scope_.module, name).kind != Symbol::Kind::Missing) {
      return fail(written.span, fmt::format("`{}` is not a type", written.path.back().text));
    }
    std::vector<std::string_view> known;
    std::ranges::transform(kSimpleTypes, std::back_inserter(known), [](const auto& entry) { return entry.first; });
    std::ranges::transform(kConstructors, std::back_inserter(known), &Constructor::name);
    report_unknown(context_, scope_.module, written.path[0], "type", std::move(known));
    return kError;
  }

  TypeId from_expression(ast::ExprId id) {
    const ast::Expr& expression = syntax_[id];
    switch (expression.kind) {
      case ast::ExprKind::None: return sem::kUnit;
      case ast::ExprKind::Group: return from_expression(expression.operands[0]);
      case ast::ExprKind::Binary: {
        const TypeId left = expression.op == ast::Operator::BitOr ? from_expression(expression.operands[0]) : TypeId();
        const TypeId right = left ? from_expression(expression.operands[1]) : left;
        return right ? union_of({left, right}) : right;
      }
      case ast::ExprKind::Index: return applied_expression(expression);
      default: return from_path(path_of(syntax_, id));
    }
  }

  TypeId from_path(const ast::Path& path) {
    infers_missing_ = true;
    return path.empty() ? TypeId() : apply(path, {}, path.front().span.to(path.back().span));
  }

  std::vector<TypeId> implied;

 private:
  TypeId fail(Span span, std::string message) {
    context_.error(span, std::move(message));
    return kError;
  }

  std::vector<TypeId> resolve_all(const std::vector<ast::TypeId>& written) {
    std::vector<TypeId> all;
    ++nesting_;
    std::ranges::transform(written, std::back_inserter(all), [&](ast::TypeId id) { return resolve(id); });
    --nesting_;
    return all;
  }

  TypeId union_of(const std::vector<TypeId>& members) {
    return std::ranges::count(members, kError) != 0 ? kError : types_.union_of(members);
  }

  TypeId applied_expression(const ast::Expr& index) {
    const ast::Path path = path_of(syntax_, index.operands[0]);
    if (!from_path(path)) {
      return {};
    }
    std::vector<ast::Item> items = syntax_[index.operands[1]].items;
    if (syntax_[index.operands[1]].kind != ast::ExprKind::Tuple) {
      items = {{index.operands[1]}};
    }
    std::vector<TypeId> arguments;
    for (const ast::Item& item : items) {
      const TypeId argument = from_expression(item.value);
      arguments.push_back(argument ? argument : fail(syntax_[item.value].span, "expected a type"));
    }
    return apply(path, std::move(arguments), index.span);
  }

  TypeId stand_in(TypeId type, Span span) {
    if (types_.kind(type) != TypeKind::Nominal || context_.program.decl_of(type).kind != sem::DeclKind::Trait) {
      return type;
    }
    if (is_standard_type(context_.program, type, "Iterator")) {
      return types_.make(TypeKind::Generator, {types_.argument(type)});
    }
    if (const auto capability = context_.program.decl_of(type).capability;
        nesting_ > 0 && capability && rules::is_json(*capability)) {
      context_.error(span, fmt::format("`{}` cannot be a part of another type", context_.program.display(type)))
          .hint("use a type parameter with this trait as its bound");
      return kError;
    }
    if (site_.on_trait) {
      return site_.on_trait(type, span);
    }
    context_.error(span, fmt::format("the trait `{}` cannot be the type here", context_.program.display(type)))
        .hint("use a type parameter with this trait as its bound, or an enum of the possible types");
    return kError;
  }

  TypeId function(const ast::Type& written) {
    sem::Type type{TypeKind::Function};
    for (const ast::TypeId id : written.arguments) {
      const bool marked = syntax_[id].kind == ast::TypeKind::Mut;
      type.arguments.push_back(resolve(marked ? syntax_[id].arguments[0] : id));
      type.marked.push_back(marked);
      if (marked && !is_markable(type.arguments.back())) {
        return fail(syntax_[id].span, "`mut` cannot mark an `int`, `float` or `bool`: such a parameter is a copy");
      }
    }
    type.marked.pop_back();
    return types_.intern(type);
  }

  TypeId decimal(const ast::Type& written) {
    const auto number = [&](size_t i) {
      const bool given = written.arguments.size() == 2 && syntax_[written.arguments[i]].kind == ast::TypeKind::Number;
      return given ? syntax_[written.arguments[i]].number : UINT64_MAX;
    };
    if (number(0) < 1 || number(0) > 38 || number(1) > number(0)) {
      return fail(written.span,
                  "a decimal type is `decimal[p, s]`, with a precision from 1 to 38 and a scale up to that");
    }
    return types_.intern({.kind = TypeKind::Scalar,
                          .index = static_cast<uint32_t>(Scalar::Decimal),
                          .precision = static_cast<uint8_t>(number(0)),
                          .scale = static_cast<uint8_t>(number(1))});
  }

  bool fit_arity(std::vector<TypeId>& arguments, size_t arity, std::string_view name, Span span, Code if_missing) {
    if (arguments.empty() && infers_missing_ && site_.infer) {
      std::generate_n(std::back_inserter(arguments), arity, site_.infer);
    }
    if (arguments.size() != arity) {
      context_.diagnostics
          .report(arguments.empty() ? if_missing : Code::Type, span,
                  fmt::format("`{}` takes {} type argument{}, but has {}", name, arity, arity == 1 ? "" : "s",
                              arguments.size()))
          .hint(arguments.empty()
                    ? fmt::format("say what it holds, as in `{}[{}]`", name, arity == 1 ? "int" : "str, int")
                    : "");
    }
    return arguments.size() == arity;
  }

  TypeId construct(const Constructor& constructor, std::vector<TypeId> arguments, Span span) {
    const size_t arity = constructor.arity == kAnyArity ? std::max<size_t>(arguments.size(), 1) : constructor.arity;
    if (constructor.kind == TypeKind::Function && !arguments.empty() && arguments.size() != arity) {
      context_.diagnostics.report(Code::Syntax, span, "`Callable` takes the parameters and the result")
          .hint("write `Callable[(A, B), R]`");
      return kError;
    }
    if (!fit_arity(arguments, arity, constructor.name, span, Code::MissingTypeArguments)) {
      return kError;
    }
    if (constructor.kind == TypeKind::Union) {
      return union_of(arguments);
    }
    if (constructor.kind == TypeKind::Function) {
      const TypeId first = arguments[0];
      const bool is_list = first == sem::kUnit || types_.kind(first) == TypeKind::Tuple;
      return types_.function(is_list ? types_[first].arguments : std::vector{first}, arguments[1]);
    }
    return types_.intern({constructor.kind, 0, std::move(arguments), constructor.frozen});
  }

  TypeId expand(const Symbol& symbol, std::vector<TypeId> arguments, Span span) {
    if (symbol.aliased) {
      const bool fits =
          fit_arity(arguments, symbol.alias_params.size(), context_.program.display(symbol.aliased), span, Code::Type);
      return fits ? types_.substitute(symbol.aliased, symbol.alias_params, arguments) : kError;
    }
    const ast::TypeDecl& alias = *symbol.alias;
    if (!fit_arity(arguments, alias.type_params.size(), alias.name.text, span, Code::Type)) {
      return kError;
    }
    auto [entry, added] = context_.expanded_aliases.try_emplace({&alias, arguments});
    if (!added && entry->second) {
      return entry->second;
    }
    if (!context_.expanding_aliases.insert(&alias).second) {
      return fail(alias.name.span, fmt::format("the type alias `{}` contains itself", alias.name.text));
    }
    TypeScope inner{symbol.module};
    for (size_t i = 0; i < arguments.size(); ++i) {
      inner.params.emplace_back(alias.type_params[i].name.text, arguments[i]);
    }
    // An alias may name a trait; the site that uses the alias decides what that stands for.
    const TypeSite keep_traits{[](TypeId trait, Span) { return trait; }};
    const bool is_named = context_.syntax(symbol.module)[alias.underlying].arguments.empty();
    entry->second = resolve_type(context_, inner, alias.underlying, is_named ? keep_traits : TypeSite());
    context_.expanding_aliases.erase(&alias);
    return entry->second;
  }

  TypeId nominal(DeclId id, std::vector<TypeId> arguments, Span span) {
    const sem::Decl& decl = context_.program.decls[id];
    if (arguments.empty() && !decl.type_params.empty() && !infers_missing_) {
      if (scope_.owner == id && decl.kind != sem::DeclKind::Trait) {
        return scope_.self;
      }
      if (implied.size() >= decl.type_params.size()) {
        arguments.assign(implied.begin(), implied.begin() + static_cast<ptrdiff_t>(decl.type_params.size()));
      }
    }
    return fit_arity(arguments, decl.type_params.size(), decl.name, span, Code::Type) ? types_.nominal(id, arguments)
                                                                                      : kError;
  }

  TypeId without_arguments(TypeId type, std::vector<TypeId> arguments, std::string_view name, Span span) {
    return fit_arity(arguments, 0, name, span, Code::Type) ? type : kError;
  }

  TypeId builtin(std::string_view name, std::vector<TypeId> arguments, Span span) {
    if (name == "Self" && scope_.self) {
      return without_arguments(scope_.self, std::move(arguments), name, span);
    }
    if (name == "_" && site_.infer) {
      return site_.infer();
    }
    for (const auto& [spelling, type] : kSimpleTypes) {
      if (spelling == name) {
        return without_arguments(type, std::move(arguments), name, span);
      }
    }
    const auto* constructor = std::ranges::find(kConstructors, name, &Constructor::name);
    return constructor == std::end(kConstructors) ? TypeId() : construct(*constructor, std::move(arguments), span);
  }

  /// No id if the path names no type.
  TypeId apply(const ast::Path& path, std::vector<TypeId> arguments, Span span) {
    const std::string_view first = path[0].text;
    for (auto param = scope_.params.rbegin(); path.size() == 1 && param != scope_.params.rend(); ++param) {
      if (param->first == first) {
        return without_arguments(param->second, std::move(arguments), first, span);
      }
    }
    // A function may share a builtin type's name, which annotations then still mean.
    const auto& names = context_.scopes[scope_.module].names;
    if (const auto binding = names.find(first); binding != names.end() && !binding->second.functions.empty()) {
      return path.size() == 1 && !infers_missing_ ? builtin(first, std::move(arguments), span) : TypeId();
    }
    Symbol symbol = lookup_path(context_, scope_.module, {path[0]});
    for (size_t i = 1; i < path.size() && symbol.kind != Symbol::Kind::Error; ++i) {
      if (symbol.kind != Symbol::Kind::Module) {
        return {};
      }
      symbol = lookup_export(context_, symbol.module, path[i], Code::Type);
    }
    switch (symbol.kind) {
      case Symbol::Kind::Error: return kError;
      case Symbol::Kind::Decl: return nominal(symbol.decl, std::move(arguments), span);
      case Symbol::Kind::TypeAlias: return expand(symbol, std::move(arguments), span);
      case Symbol::Kind::Missing: return builtin(first, std::move(arguments), span);
      default: return path.size() == 1 && !infers_missing_ ? builtin(first, std::move(arguments), span) : TypeId();
    }
  }

  Context& context_;
  sem::Types& types_;
  const ast::Module& syntax_;
  const TypeScope& scope_;
  const TypeSite& site_;
  bool infers_missing_ = false;
  int nesting_ = 0;  ///< The number of types around the one being resolved.
};

}  // namespace

TypeId resolve_type(Context& context, const TypeScope& scope, ast::TypeId written, const TypeSite& site) {
  return written ? TypeResolver(context, scope, site).resolve(written) : kError;
}

TypeId resolve_trait(Context& context, const TypeScope& scope, ast::TypeId written,
                     const std::vector<TypeId>& implied) {
  const TypeSite site;
  TypeResolver resolver(context, scope, site);
  resolver.implied = implied;
  const ast::Type& syntax = context.syntax(scope.module)[written];
  const TypeId type = syntax.kind == ast::TypeKind::Named ? resolver.named(syntax) : resolver.resolve(written);
  const sem::Program& program = context.program;
  if (type == kError ||
      (program.types.kind(type) == TypeKind::Nominal && program.decl_of(type).kind == sem::DeclKind::Trait)) {
    return type;
  }
  context.error(syntax.span, fmt::format("`{}` is not a trait", program.display(type)));
  return kError;
}

TypeId type_from_expression(Context& context, const TypeScope& scope, ast::ExprId expression, const TypeSite& site) {
  return TypeResolver(context, scope, site).from_expression(expression);
}

TypeId type_from_path(Context& context, const TypeScope& scope, const ast::Path& path, const TypeSite& site) {
  return TypeResolver(context, scope, site).from_path(path);
}

bool is_standard_type(const sem::Program& program, TypeId type, std::string_view name) {
  return program.types.kind(type) == TypeKind::Nominal && program.decl_of(type).name == name &&
         program.modules[program.decl_of(type).module].standard;
}

}  // namespace incan::check
