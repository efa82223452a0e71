#include "compiler/syntax/printer.hpp"

#include <fmt/format.h>

#include "receipts/support/unicode.hpp"

namespace incan::syntax {
namespace {

using namespace ast;

class Printer {
 public:
  explicit Printer(const Module& module) : module_(module) {}

  std::string run() const {
    std::string out = declarations(module_.declarations, "\n");
    const auto section = [&](const std::string& text) { out += (out.empty() ? "" : "\n") + text; };
    for (const Gated& gated : module_.gated)
      section(node("when", gated.features, declarations(gated.declarations, " ")));
    if (const std::string tests = declarations(module_.tests, " "); !tests.empty()) section(node("tests", tests));
    return out;
  }

 private:
  /// The parts that are not empty, joined.
  template <class... Parts>
  std::string spaced(std::string_view separator, const Parts&... parts) const {
    std::string out;
    for (const std::string& part : {show(parts)...}) {
      if (!out.empty() && !part.empty()) out += separator;
      out += part;
    }
    return out;
  }
  template <class... Parts>
  std::string node(const Parts&... parts) const {
    return '(' + spaced(" ", parts...) + ')';
  }
  template <class T>
  std::string list(const std::vector<T>& items, std::string_view separator) const {
    std::string out;
    for (const T& item : items) out.append(out.empty() ? "" : separator).append(show(item));
    return out;
  }
  /// Nothing at all for an absent part.
  template <class T>
  std::string optional(std::string_view before, const T& part, std::string_view after = "") const {
    const std::string text = show(part);
    if constexpr (requires { part.index; }) {
      if (!part) return {};
    }
    return text.empty() ? text : fmt::format("{}{}{}", before, text, after);
  }

  template <class T>
  std::string show(const std::vector<T>& items) const {
    return list(items, " ");
  }
  template <class T>
  std::string show(const ThinVector<T>& items) const {
    return show(static_cast<const std::vector<T>&>(items));
  }
  static std::string show(std::string_view text) { return std::string(text); }
  static std::string show(const Name& name) { return std::string(name.text); }
  static std::string show(Spread spread) { return std::string(static_cast<size_t>(spread), '*'); }
  std::string show(const Block& block) const { return '{' + list(block, " ") + '}'; }
  static std::string show(const Constraint& c) { return fmt::format("{}={}", c.name.text, c.bound); }

  std::string show(TypeId id) const {
    if (!id) return "_";
    const Type& type = module_[id];
    switch (type.kind) {
      case TypeKind::Named:
        return list(type.path, ".") + optional("[", spaced(" ", type.arguments, type.constraints), "]");
      case TypeKind::Tuple: return node("tuple", type.arguments);
      case TypeKind::Function: return node("->", type.arguments);
      case TypeKind::Union: return node("|", type.arguments);
      case TypeKind::Number: return std::to_string(type.number);
      case TypeKind::Mut: return node("mut", type.arguments);
      case TypeKind::Reference: return node("&", type.arguments);
      case TypeKind::Error: break;
    }
    return "_";
  }

  std::string show(PatternId id) const {
    if (!id) return "_";
    const Pattern& pattern = module_[id];
    const std::string label = optional("", pattern.label, "=");
    switch (pattern.kind) {
      case PatternKind::Literal: return label + show(pattern.literal);
      case PatternKind::Binding: return label + show(pattern.path);
      case PatternKind::Tuple: return label + node("tuple", pattern.parts);
      case PatternKind::Constructor: return label + node(list(pattern.path, "."), pattern.parts);
      case PatternKind::Or: return label + node("|", pattern.parts);
      case PatternKind::Wildcard:
      case PatternKind::Error: break;
    }
    return label + "_";
  }

  std::string show(const Item& item) const {
    return show(item.spread) + optional("", item.name, "=") + optional("", item.key, ":") + show(item.value);
  }
  std::string show(const Clause& clause) const {
    return node(clause.names.empty() ? "if" : "for", clause.names, clause.source);
  }
  std::string show(const Arm& arm) const {
    return node(optional("", arm.pattern), optional(arm.pattern ? "if " : "await ", arm.guard), "=>",
                arm.value ? show(arm.value) : show(arm.body));
  }
  std::string show(const Branch& branch) const {
    return spaced(" ", optional("let ", branch.pattern, " ="), optional("", branch.condition), branch.body);
  }

  std::string show(ExprId id) const {
    if (!id) return "_";
    const Expr& e = module_[id];
    switch (e.kind) {
      case ExprKind::Integer: return fmt::format("{}{}", e.integer, e.name.text);
      case ExprKind::Float: return node("float", e.text, e.name);
      case ExprKind::Decimal: return node("decimal", e.text);
      case ExprKind::String: return debug_quote(e.text);
      case ExprKind::Bytes:
        return node("bytes", fmt::format("{:02x}", fmt::join(std::vector<uint8_t>(e.text.begin(), e.text.end()), " ")));
      case ExprKind::Bool: return e.integer != 0 ? "true" : "false";
      case ExprKind::None: return "None";
      case ExprKind::Format: return node("format", e.operands);
      case ExprKind::Debug: return node("debug", e.operands);
      case ExprKind::Name: return show(e.name);
      case ExprKind::Group: return node("group", e.operands);
      case ExprKind::Unary:
      case ExprKind::Binary: return node(spelling(e.op), e.operands);
      case ExprKind::Member: return node(".", e.operands, e.name);
      case ExprKind::Index: return node("index", e.operands);
      case ExprKind::Slice: return node("slice", e.operands);
      case ExprKind::Call: return node("call", e.operands, optional("[", e.types, "]"), e.items);
      case ExprKind::Try: return node("?", e.operands);
      case ExprKind::Await: return node("await", e.operands);
      case ExprKind::Yield: return node("yield", e.operands);
      case ExprKind::Partial: return node("partial", e.operands);
      case ExprKind::Closure: return node("=>", node(e.names), e.operands);
      case ExprKind::Tuple: return node("tuple", e.items);
      case ExprKind::List: return node("list", e.items);
      case ExprKind::Set: return node("set", e.items);
      case ExprKind::Dict: return node("dict", e.items);
      case ExprKind::ListComprehension: return node("list", e.operands, e.clauses);
      case ExprKind::DictComprehension: return node("dict", e.operands, e.clauses);
      case ExprKind::GeneratorExpression: return node("generator", e.operands, e.clauses);
      case ExprKind::If: return node("if", e.branches);
      case ExprKind::Loop: return node("loop", e.branches);
      case ExprKind::Match: return node("match", e.operands, e.arms);
      case ExprKind::Race: return node("race", e.name, e.arms);
      case ExprKind::Error: break;
    }
    return "_";
  }

  std::string show(StmtId id) const {
    const Stmt& s = module_[id];
    const char* binder = s.binder == Binder::Let ? "let" : s.binder == Binder::Mut ? "mut" : "";
    switch (s.kind) {
      case StmtKind::Pass: return "pass";
      case StmtKind::Expression: return show(s.value);
      case StmtKind::Assign: return node("=", binder, show(s.targets) + optional(": ", s.type), s.value);
      case StmtKind::Unpack: return node("unpack", binder, s.targets, s.value);
      case StmtKind::Update: return node(show(spelling(s.op)) + '=', s.targets, s.value);
      case StmtKind::Return: return node("return", optional("", s.value));
      case StmtKind::Break: return node("break", optional("", s.value));
      case StmtKind::Continue: return "continue";
      case StmtKind::Assert: return node("assert", s.value, optional("raises ", s.type), optional("", s.message));
      case StmtKind::While: return node("while", optional("let ", s.pattern, " ="), s.value, s.body);
      case StmtKind::For: return node("for", s.names, "in", s.value, s.body);
      case StmtKind::Unsafe: return node("unsafe", s.body);
      case StmtKind::Error: break;
    }
    return "_";
  }

  std::string show(const std::pair<Name, TypeId>& typed) const { return node(show(typed.first) + ':', typed.second); }
  std::string show(const Decorator& d) const { return '@' + spaced(" ", d.expression, d.typed_names); }
  std::string show(const TypeParam& param) const {
    return param.bounds.empty() ? show(param.name) : node(param.name, "with", param.bounds);
  }
  std::string show(const Parameter& p) const {
    return node(p.is_mut ? "mut" : "", show(p.rest) + show(p.name) + optional(": ", p.type),
                optional("= ", p.default_value));
  }
  std::string head(const Declaration& d, std::string_view keyword) const {
    return spaced(" ", d.decorators, d.is_public ? "pub" : "", keyword,
                  show(d.name) + optional("[", d.type_params, "]"));
  }
  std::string show(const Function& f) const {
    return node(head(f, f.is_property ? "property"
                        : f.is_async  ? "async def"
                                      : "def"),
                f.parameters, optional("for ", f.for_trait), "->", f.result, f.yields ? "yields" : "",
                f.has_body ? show(f.body) : "");
  }
  std::string show(const Field& f) const {
    return node(head(f, "field"), optional("[", f.metadata, "]"), f.type, optional("= ", f.default_value));
  }
  std::string show(const Variant& v) const {
    return node(v.name, v.payload, optional("= ", v.raw), optional("alias ", v.alias_of));
  }
  std::string show(const Alias& alias) const { return node(head(alias, "alias"), alias.target); }
  std::string show(const TypeDecl& t) const {
    constexpr std::string_view kKeywords[] = {"model", "class", "enum", "newtype", "trait", "type"};
    return node(head(t, kKeywords[static_cast<size_t>(t.kind)]), optional("", t.underlying),
                optional("extends ", t.parent), optional("(with ", t.adoptions, ")"), t.fields, t.variants, t.methods,
                t.aliases);
  }
  std::string show(const Global& g) const {
    const char* keyword = g.is_static ? "static" : "const";
    return node(head(g, g.capability ? "capability" : keyword) + optional(": ", g.type), g.value);
  }
  std::string show(const ImportItem& item) const {
    return item.name.span == item.bound.span ? show(item.name) : node(item.name, "as", item.bound);
  }
  std::string show(const Import& i) const {
    constexpr std::string_view kRoots[] = {"", ".", "crate::", "pub::", "rust::", "python::"};
    const std::string path = show(kRoots[static_cast<size_t>(i.root)]) + std::string(i.climb, '.') + list(i.path, ".");
    return node(i.is_public ? "pub" : "", i.items.empty() ? "import" : "from", path, optional("as ", i.bound), i.items);
  }
  std::string show(const Unsupported& construct) const { return node("unsupported", construct.what); }

  std::string declarations(const Declarations& d, std::string_view separator) const {
    return spaced(separator, list(d.imports, separator), list(d.globals, separator), list(d.types, separator),
                  list(d.functions, separator), list(d.aliases, separator), list(d.unsupported, separator));
  }

  const Module& module_;
};

}  // namespace

std::string print(const ast::Module& module) { return Printer(module).run(); }

}  // namespace incan::syntax
