#include <fmt/core.h>

#include <algorithm>

#include "compiler/check/body_context.hpp"
#include "compiler/check/declarations.hpp"
#include "compiler/check/limits.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/type_names.hpp"
#include "compiler/checked/traits.hpp"

namespace incan::check {
namespace {

using sem::DeclKind;

/// Each class has its own copy of all that it inherits.
constexpr size_t kMostAncestors = 200;

std::optional<sem::Derive> derive_named(std::string_view name) {
  const auto* found = std::ranges::find(sem::kDeriveNames, name);
  return found == std::end(sem::kDeriveNames) ? std::nullopt
                                              : std::optional(static_cast<sem::Derive>(found - sem::kDeriveNames));
}

/// One declaration's text, read on behalf of a type: its own, or an ancestor's.
struct Layer {
  const ast::TypeDecl& syntax;
  TypeScope scope;
};

class TypeDeclarer {
 public:
  TypeDeclarer(Context& context, DeclId id)
      : context_(context),
        program_(context.program),
        id_(id),
        decl_(program_.decls[id]),
        source_(context.decl_sources[id]) {}

  void declare(const Layer& own) {
    resolve_bounds(context_, own.scope, own.syntax.type_params, decl_.type_params);
    const std::vector<Layer> layers = lineage(own);
    const ast::Name published_name = layers.front().syntax.parent;
    if (published_ancestor_) {
      inherit_published(own.scope, published_name.span);
    }
    for (const Layer& layer : layers) {
      adopt(layer);
      for (const ast::Field& field : layer.syntax.fields) {
        declare_field(layer, field);
      }
    }
    for (const ast::Decorator& decorator : own.syntax.decorators) {
      apply_decorator(own.scope, decorator);
    }
    if (decl_.kind == DeclKind::Newtype) {
      const TypeId underlying = resolve_type(context_, own.scope, own.syntax.underlying, {.allows_constraints = true});
      add_field({"0", underlying, decl_.span, true}, id_);
    } else if (decl_.kind == DeclKind::Enum) {
      declare_variants(own);
    }
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
      declare_methods(*layer);
    }
    for (const Layer& layer : layers) {
      declare_method_aliases(context_, layer.scope, id_, layer.syntax.aliases);
    }
    if (published_ancestor_) {
      refuse_published_methods(published_name.span);
    }
    if (decl_.kind == DeclKind::Newtype) {
      declare_validator(context_, own.scope, id_);
    }
  }

 private:
  /// The oldest ancestor first. One that comes from a package has no text, and becomes `published_ancestor_`.
  std::vector<Layer> lineage(const Layer& own) {
    std::vector<Layer> layers{own};
    while (!layers.back().syntax.parent.text.empty()) {
      const ast::Name name = layers.back().syntax.parent;
      const ModuleId module = layers.back().scope.module;
      const Symbol parent = lookup(context_, module, name.text);
      if (parent.kind == Symbol::Kind::Missing) {
        report_unknown(context_, module, name, "class", {});
      } else if (parent.kind == Symbol::Kind::Decl && program_.decls[parent.decl].kind == DeclKind::Class) {
        if (context_.decl_sources[parent.decl].syntax == nullptr) {
          decl_.parent = layers.size() == 1 ? parent.decl : decl_.parent;
          published_ancestor_ = parent.decl;
          break;
        }
        if (std::ranges::none_of(layers, [&](const Layer& layer) { return layer.scope.owner == parent.decl; })) {
          if (layers.size() > kMostAncestors) {
            throw LimitExceeded(fmt::format("`{}` has more than {} ancestors", decl_.name, kMostAncestors),
                                "hold a value of one of them in a field instead", decl_.span);
          }
          decl_.parent = layers.size() == 1 ? parent.decl : decl_.parent;
          layers.push_back({*context_.decl_sources[parent.decl].syntax,
                            {program_.decls[parent.decl].module, parent.decl, own.scope.self, own.scope.params}});
          continue;
        }
        const auto spans = [](const Layer& layer) { return layer.syntax.name.span; };
        context_.error(std::ranges::min_element(layers, {}, spans)->syntax.parent.span,
                       "these classes extend each other in a cycle");
        return {own};
      } else if (parent.kind != Symbol::Kind::Error) {
        context_.error(name.span, fmt::format("`{}` is not a class, so it cannot be extended", name.text));
      }
      break;
    }
    return {layers.rbegin(), layers.rend()};
  }

  void inherit_published(const TypeScope& scope, Span span) {
    const sem::Decl& ancestor = program_.decls[published_ancestor_];
    if (!ancestor.type_params.empty()) {
      context_.diagnostics.report(Code::Unsupported, span,
                                  "extending a generic class of a package is not supported by this toolchain");
      context_.scopes[decl_.module].incomplete = true;
      published_ancestor_ = {};
      return;
    }
    for (const sem::Adoption& adoption : ancestor.adoptions) {
      add_adoption(adoption.trait, span);
    }
    for (sem::Field field : ancestor.fields) {
      field.span = span;
      if (const FunctionId original = field.default_value) {
        // A default is generic over the parameters of its own type.
        const auto build = [original, span](BodyContext& cx) {
          return cx.tree.with_callee(sem::ExprKind::Call, {original}, cx.result, span);
        };
        field.default_value = context_.add_function({.name = field.name,
                                                     .kind = sem::FunctionKind::Generated,
                                                     .module = scope.module,
                                                     .span = span,
                                                     .type_params = decl_.type_params,
                                                     .result = field.type},
                                                    {scope, build});
      }
      add_field(std::move(field), published_ancestor_);
    }
  }

  /// An inherited method is checked anew for each class, from its text, which a package does not have.
  void refuse_published_methods(Span span) {
    const auto name_of = [&](FunctionId method) { return program_.functions[method].name; };
    for (const FunctionId method : program_.decls[published_ancestor_].methods) {
      if (std::ranges::count(decl_.methods, name_of(method), name_of) == 0) {
        context_.diagnostics
            .report(Code::Unsupported, span,
                    fmt::format("inheriting the method `{}` from a package is not supported by this toolchain",
                                name_of(method)))
            .hint("override it, or hold a value of the class in a field instead");
        return;
      }
    }
  }

  void add_adoption(TypeId trait, Span span) {
    if (trait != sem::kError && std::ranges::count(decl_.adoptions, trait, &sem::Adoption::trait) == 0) {
      decl_.adoptions.push_back({trait, span});
    }
  }

  bool leads_back(DeclId trait) const {
    std::set<DeclId> seen{trait};
    for (std::vector<DeclId> pending{trait}; !pending.empty();) {
      const sem::Decl& next = program_.decls[pending.back()];
      pending.pop_back();
      for (const sem::Adoption& adoption : next.adoptions) {
        const DeclId supertrait(program_.types[adoption.trait].index);
        if (seen.insert(supertrait).second) {
          pending.push_back(supertrait);
        }
      }
      sem::limit_traits(seen.size(), decl_.span);
    }
    return seen.contains(id_);
  }

  void adopt(const Layer& layer) {
    std::vector<TypeId> named;
    sem::limit_traits(layer.syntax.adoptions.size(), decl_.span);
    for (const ast::TypeId written : layer.syntax.adoptions) {
      const TypeId trait = resolve_trait(context_, layer.scope, written, param_types(program_, decl_.type_params));
      const Span span = context_.syntax(layer.scope.module)[written].span;
      if (trait != sem::kError && leads_back(DeclId(program_.types[trait].index))) {
        context_.error(span, fmt::format("the trait `{}` is its own supertrait", decl_.name));
      } else if (trait != sem::kError && std::ranges::count(named, trait) != 0) {
        context_.error(span, fmt::format("`{}` adopts `{}` twice", layer.syntax.name.text, program_.display(trait)));
      } else {
        named.push_back(trait);
        add_adoption(trait, span);
      }
    }
  }

  void add_field(sem::Field field, DeclId declarer) {
    limit_members(decl_.fields.size() + 1, "fields", decl_.span);
    const std::string names[] = {std::string(field.name), field.alias.value_or(std::string(field.name))};
    for (const std::string& name : names) {
      if (const auto other = field_names_.find(name); other != field_names_.end()) {
        context_.error(field.span, fmt::format("the field `{}` shares a name or alias with another", field.name))
            .relate(other->second, "the other field");
        return;
      }
    }
    for (const std::string& name : names) {
      field_names_[name] = field.span;
    }
    decl_.fields.push_back(std::move(field));
    source_.field_declarers.push_back(declarer);
  }

  void check_former_name(const Layer& layer, const ast::Expr& name) {
    if (std::ranges::any_of(layer.syntax.fields,
                            [&](const ast::Field& field) { return field.name.text == name.text; })) {
      context_.diagnostics.report(Code::RenamedFromLiveField, name.span,
                                  fmt::format("`{}` is still a field of `{}`", name.text, decl_.name));
    } else if (!former_names_.emplace(name.text).second) {
      context_.diagnostics.report(Code::RenamedFromRepeated, name.span,
                                  fmt::format("`{}` is given twice as a former name", name.text));
    }
  }

  void read_metadata(const Layer& layer, const ast::Item& item, sem::Field& field) {
    const ast::Module& syntax = context_.syntax(layer.scope.module);
    const ast::Expr& value = syntax[item.value];
    const std::string_view key = item.name.text;
    std::optional<std::string>* text = key == "alias"         ? &field.alias
                                       : key == "description" ? &field.description
                                                              : nullptr;
    if (decl_.kind != DeclKind::Model) {
      context_.error(item.name.span, "only a model's fields can have aliases and metadata");
    } else if (key == "renamed_from" && value.kind == ast::ExprKind::List) {
      for (const ast::Item& name : value.items) {
        check_former_name(layer, syntax[name.value]);
      }
    } else if (key == "renamed_from") {
      check_former_name(layer, value);
    } else if (text == nullptr && key != "canonical") {
      context_.error(item.name.span, fmt::format("unknown field metadata `{}`", key))
          .hint("the keys are `alias`, `description`, `renamed_from` and `canonical`");
    } else if (text != nullptr &&
               (*text || value.kind != ast::ExprKind::String || (key == "alias" && value.text.empty()))) {
      context_.error(value.span, fmt::format("a field has at most one `{}`, which is a string", key));
    } else if (text != nullptr) {
      *text = value.text;
    }
  }

  void declare_field(const Layer& layer, const ast::Field& written) {
    check_bindable(context_, layer.scope.module, written.name);
    const bool is_open = decl_.kind == DeclKind::Model && !decl_.is_public;
    sem::Field field{written.name.text, resolve_type(context_, layer.scope, written.type), written.name.span,
                     written.is_public || is_open};
    if (written.default_value) {
      field.default_value =
          declare_thunk(context_, layer.scope, written.name, decl_.type_params, written.default_value, field.type);
    }
    for (const ast::Item& item : written.metadata) {
      read_metadata(layer, item, field);
    }
    add_field(std::move(field), layer.scope.owner);
  }

  ir::Literal raw_value(const ast::Module& syntax, const ast::Variant& variant) {
    const ast::Expr* raw = variant.raw ? &syntax[variant.raw] : nullptr;
    const bool negative = raw != nullptr && raw->kind == ast::ExprKind::Unary && raw->op == ast::Operator::Negate;
    raw = negative ? &syntax[raw->operands[0]] : raw;
    if (!decl_.raw_type) {
      if (raw != nullptr) {
        context_.error(raw->span, "only a value enum's variants have values")
            .hint(fmt::format("declare it as `enum {}(str):` or `(int)`", decl_.name));
      }
    } else if (raw != nullptr && decl_.raw_type == sem::kStr && raw->kind == ast::ExprKind::String && !negative) {
      return std::string(raw->text);
    } else if (raw != nullptr && decl_.raw_type == sem::kInt && raw->kind == ast::ExprKind::Integer &&
               raw->integer <= UInt128{INT64_MAX} + (negative ? 1 : 0)) {
      return negative ? -static_cast<Int128>(raw->integer) : static_cast<Int128>(raw->integer);
    } else if (decl_.raw_type != sem::kError) {
      context_.error(variant.name.span,
                     fmt::format("each variant of `{}` needs a literal `{}` value, and has no payload", decl_.name,
                                 program_.display(decl_.raw_type)));
    }
    return {};
  }

  void declare_variants(const Layer& own) {
    if (own.syntax.underlying) {
      decl_.raw_type = resolve_type(context_, own.scope, own.syntax.underlying);
      if ((decl_.raw_type != sem::kStr && decl_.raw_type != sem::kInt) || !decl_.type_params.empty()) {
        context_.error(decl_.span, "a value enum holds `str` or `int` values, and has no type parameters");
        decl_.raw_type = sem::kError;
      }
    }
    const auto name_variant = [&](ast::Name name, size_t index) {
      check_bindable(context_, decl_.module, name);
      if (!source_.variants.emplace(name.text, index).second) {
        context_.error(name.span, fmt::format("the variant `{}` is declared twice", name.text));
        return false;
      }
      return true;
    };
    for (const ast::Variant& written : own.syntax.variants) {
      if (written.alias_of.text.empty() && name_variant(written.name, decl_.variants.size())) {
        sem::Variant variant{
            written.name.text, written.name.span, {}, raw_value(context_.syntax(decl_.module), written)};
        for (const ast::TypeId payload : written.payload) {
          variant.payload.push_back(resolve_type(context_, own.scope, payload));
        }
        decl_.variants.push_back(std::move(variant));
      }
    }
    for (const ast::Variant& written : own.syntax.variants) {
      if (const auto target = source_.variants.find(written.alias_of.text); target != source_.variants.end()) {
        name_variant(written.name, target->second);
      } else if (!written.alias_of.text.empty()) {
        context_.error(written.alias_of.span,
                       fmt::format("`{}` has no variant `{}`", decl_.name, written.alias_of.text));
      }
    }
  }

  void declare_methods(const Layer& layer) {
    std::set<std::string_view> overridden;
    for (const FunctionId method : decl_.methods) {
      overridden.insert(program_.functions[method].name);
    }
    for (const ast::Function& written : layer.syntax.methods) {
      if (overridden.contains(written.name.text)) {
        continue;
      }
      if (written.name.text != "__incan_new") {
        check_bindable(context_, layer.scope.module, written.name);
      }
      if (written.is_property && std::ranges::count(decl_.fields, written.name.text, &sem::Field::name) != 0) {
        context_.error(written.name.span, fmt::format("the property `{}` has the name of a field", written.name.text));
      }
      limit_members(decl_.methods.size() + 1, "methods", decl_.span);
      const FunctionId method = declare_function(context_, layer.scope, written, id_);
      auto decorators = user_decorators(context_, layer.scope.module, written);
      decl_.methods.push_back(decorators.empty() ? method : decorate_method(context_, method, std::move(decorators)));
    }
  }

  void derive_trait(DeclId trait, Span span) {
    if (const auto capability = program_.decls[trait].capability) {
      decl_.derives.emplace_back(*capability, span);
    } else if (program_.decls[trait].type_params.empty()) {
      add_adoption(program_.types.nominal(trait), span);
    } else {
      context_.error(span, "a generic trait cannot be derived").hint("adopt it with `with`");
    }
  }

  void derive(ModuleId module, ast::ExprId written) {
    const ast::Path path = path_of(context_.syntax(module), written);
    const Span span = context_.syntax(module)[written].span;
    if (path.size() == 1 && !context_.scopes[module].names.contains(path[0].text)) {
      const auto builtin = derive_named(path[0].text);
      if (builtin && *builtin < sem::Derive::Serialize) {
        decl_.derives.emplace_back(*builtin, span);
      } else if (builtin || path[0].text == "json") {
        context_.error(span, fmt::format("`{}` must be imported before it is derived", path[0].text))
            .hint(fmt::format("add `from std.serde{} import {}`", builtin ? ".json" : "", path[0].text));
      } else {
        report_unknown(context_, module, path[0], "derive",
                       {std::begin(sem::kDeriveNames), std::end(sem::kDeriveNames)});
      }
      return;
    }
    const Symbol symbol = path.empty() ? Symbol() : lookup_path(context_, module, path);
    std::vector<DeclId> traits;
    if (symbol.kind == Symbol::Kind::Module) {
      traits = derivable_traits(context_, symbol.module);
    } else if (symbol.kind == Symbol::Kind::Decl &&
               (program_.decls[symbol.decl].capability ||
                std::ranges::count(derivable_traits(context_, program_.decls[symbol.decl].module), symbol.decl) != 0)) {
      traits = {symbol.decl};
    }
    if (traits.empty() && symbol.kind != Symbol::Kind::Error) {
      context_.error(span, "this cannot be derived")
          .note("a derive is builtin, or a trait that its module lists in `__derives__`, or that module");
    }
    for (const DeclId trait : traits) {
      derive_trait(trait, span);
    }
  }

  void apply_decorator(const TypeScope& scope, const ast::Decorator& decorator) {
    const ast::Module& syntax = context_.syntax(scope.module);
    const std::string name = decorator_name(syntax, decorator);
    const ast::Expr& expression = syntax[decorator.expression];
    if (name == "derive" && decl_.kind != DeclKind::Trait) {
      for (const ast::Item& item : expression.items) {
        derive(scope.module, item.value);
      }
    } else if (name == "requires" && decl_.kind == DeclKind::Trait) {
      for (const auto& [field, type] : decorator.typed_names) {
        add_field({field.text, resolve_type(context_, scope, type), field.span, true}, id_);
      }
    } else if (name == "no_implicit_coercion" && decl_.kind == DeclKind::Newtype) {
      source_.coerces = false;
    } else if (name.starts_with("rust.") || name.starts_with("c.")) {
      context_.diagnostics.report(Code::Unsupported, expression.span,
                                  fmt::format("`@{}` is not supported by this toolchain", name));
    } else {
      context_.error(expression.span, fmt::format("`@{}` cannot decorate this declaration", name))
          .note("types take `@derive`, traits `@requires`, and newtypes also `@no_implicit_coercion`");
    }
  }

  Context& context_;
  sem::Program& program_;
  DeclId id_;
  sem::Decl& decl_;
  DeclSource& source_;
  std::map<std::string, Span> field_names_;  ///< Aliases too.
  DeclId published_ancestor_;
  std::set<std::string> former_names_;
};

}  // namespace

std::vector<DeclId> derivable_traits(Context& context, ModuleId module) {
  const ast::Module& syntax = context.syntax(module);
  std::vector<DeclId> traits = context.scopes[module].derivable;
  const auto found = context.scopes[module].names.find("__derives__");
  if (found == context.scopes[module].names.end() || found->second.global == nullptr) {
    return traits;
  }
  for (const ast::Item& item : syntax[found->second.global->value].items) {
    const Symbol symbol = lookup(context, module, syntax[item.value].name.text);
    if (symbol.kind == Symbol::Kind::Decl && context.program.decls[symbol.decl].kind == DeclKind::Trait) {
      traits.push_back(symbol.decl);
    }
  }
  return traits;
}

void declare_type(Context& context, ModuleId module, const ast::TypeDecl& syntax, Symbol& symbol) {
  if (syntax.kind == ast::TypeDeclKind::Alias) {
    symbol = {.kind = Symbol::Kind::TypeAlias, .module = module, .alias = &syntax};
    return;
  }
  sem::Program& program = context.program;
  const DeclId id = program.decls.add(
      {static_cast<DeclKind>(syntax.kind), syntax.name.text, module, syntax.name.span, syntax.is_public});
  context.decl_sources.add({&syntax});
  symbol = {.kind = Symbol::Kind::Decl, .decl = id};

  sem::Decl& decl = program.decls[id];
  TypeScope scope{module, id};
  decl.type_params = declare_type_params(context, scope, syntax.type_params);
  scope.self = program.types.nominal(id, param_types(program, decl.type_params));
  if (decl.kind == DeclKind::Trait) {
    decl.self_param = program.params.add({"Self", decl.span, {scope.self}});
    scope.self = program.types.param(decl.self_param);
    decl.capability = context.is_standard(module) ? derive_named(decl.name) : std::nullopt;
  }
  // An alias that mentions this type may be mentioned by its members without containing itself.
  auto expanding = std::exchange(context.expanding_aliases, {});
  TypeDeclarer(context, id).declare({syntax, scope});
  context.expanding_aliases = std::move(expanding);
}

}  // namespace incan::check
