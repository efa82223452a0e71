#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "receipts/support/int128.hpp"
#include "receipts/support/span.hpp"
#include "receipts/support/thin_vector.hpp"

// The syntax tree. Names are views into the source text.
namespace incan::ast {

using ExprId = Id<struct ExprTag>;
using StmtId = Id<struct StmtTag>;
using PatternId = Id<struct PatternTag>;
using TypeId = Id<struct TypeTag>;
using Block = std::vector<StmtId>;

struct Name {
  std::string_view text;
  Span span;
};
using Path = std::vector<Name>;

enum class TypeKind : uint8_t {
  Error,
  Named,     ///< `path[arguments]`; `None` and `_` are names.
  Tuple,     ///< `(A, B)`, `(A,)`, `()`
  Function,  ///< The arguments are the parameters, then the result.
  Union,
  Number,     ///< The 6 of `decimal[6, 2]`.
  Mut,        ///< `mut A`, as a function type's parameter.
  Reference,  ///< `&A` or `&mut A`, which only Rust interop has.
};

/// `ge=0` in `int[ge=0]`.
struct Constraint {
  Name name;
  int64_t bound = 0;
};

struct Type {
  TypeKind kind = TypeKind::Error;
  Span span;
  Path path;
  std::vector<TypeId> arguments;
  uint64_t number = 0;
  std::vector<Constraint> constraints;
};

// clang-format off
enum class Operator : uint8_t {
  Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
  MatMul, PipeForward, PipeBackward,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
  In, NotIn, Is, IsNot, And, Or, Range, RangeInclusive,
  Negate, Invert, Not,
};

constexpr std::string_view spelling(Operator op) {
  constexpr std::string_view kSpellings[] = {
      "+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>", "@", "|>", "<|", "==", "!=", "<", "<=", ">", ">=",
      "in", "not in", "is", "is not", "and", "or", "..", "..=", "-", "~", "not"};
  return kSpellings[static_cast<size_t>(op)];
}
// clang-format on

enum class Spread : uint8_t { None, Positional, Keyword };

/// An argument, or a member of a collection literal.
struct Item {
  ExprId value;
  ExprId key;  ///< In a dict.
  Name name;   ///< Of a named argument.
  Spread spread = Spread::None;
};

/// `for a, b in source`, or `if source` when there are no names.
struct Clause {
  std::vector<Name> names;
  ExprId source;
};

struct Arm {
  PatternId pattern;
  ExprId guard;  ///< In a race, what is awaited.
  ExprId value;  ///< Of `pattern => expression`.
  Block body;    ///< Otherwise.
};

struct Branch {
  PatternId pattern;  ///< Of `if let` and `while let`.
  ExprId condition;   ///< No id for `else`.
  Block body;
};

/// `a`, `b`, `c`, `d` are the operands.
enum class ExprKind : uint8_t {
  Error,
  Integer,  ///< `integer`, with the suffix in `name`.
  Float,    ///< `text` without underscores, with the suffix in `name`.
  Decimal,  ///< `text` without underscores or suffix.
  String,   ///< `text`
  Bytes,
  Bool,  ///< `integer`
  None,
  Format,  ///< Joins the operands: Strings, and holes.
  Debug,   ///< The hole `{a:?}`.
  Name,    ///< `name`; also `self`.
  Group,   ///< `(a)`
  Unary,
  Binary,
  Member,  ///< `a.name`; the name may be digits.
  Index,   ///< `a[b]`; b is a Tuple in `a[x, y]`.
  Slice,   ///< `a[b:c:d]`, with no id for what is left out.
  Call,    ///< `a[types](items)`
  Try,
  Await,
  Yield,    ///< With a or without.
  Partial,  ///< a is the call that gives the presets.
  Closure,  ///< `(names) => a`
  Tuple,    ///< `items`
  List,
  Set,
  Dict,
  ListComprehension,  ///< `[a clauses]`
  DictComprehension,  ///< `{a: b clauses}`
  GeneratorExpression,
  If,     ///< `branches`, flat however many `elif`s there are.
  Loop,   ///< The body of `branches[0]`.
  Match,  ///< Subject a, `arms`.
  Race,   ///< Binds `name`, `arms`.
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  Operator op = Operator::Add;
  Span span;
  Name name;
  UInt128 integer = 0;
  std::string_view text;  ///< In the module's `texts`.
  std::vector<ExprId> operands;
  ThinVector<Item> items;
  ThinVector<TypeId> types;
  ThinVector<Name> names;
  ThinVector<Clause> clauses;
  ThinVector<Arm> arms;
  ThinVector<Branch> branches;
};

enum class PatternKind : uint8_t {
  Error,
  Wildcard,
  Literal,      ///< `literal`
  Binding,      ///< `path[0]`
  Tuple,        ///< `parts`
  Constructor,  ///< `path` or `path(parts)`
  Or,
};

struct Pattern {
  PatternKind kind = PatternKind::Error;
  Span span;
  ExprId literal;
  Path path;
  std::vector<PatternId> parts;
  Name label;  ///< The `x` of `Point(x=this)`.
};

enum class Binder : uint8_t { Bare, Let, Mut };

enum class StmtKind : uint8_t {
  Error,
  Pass,
  Expression,  ///< `value`; also `if`, `loop` and `match`.
  Assign,      ///< `targets[0]: type = value`, or `a = b = value`.
  Unpack,      ///< `a, b = value`
  Update,      ///< `targets[0] op= value`
  Return,
  Break,
  Continue,
  Assert,  ///< `assert value raises type, message`
  While,   ///< `while [let pattern =] value: body`
  For,     ///< `for names in value: body`
  Unsafe,  ///< `body`
};

struct Stmt {
  StmtKind kind = StmtKind::Error;
  Span span;
  Binder binder = Binder::Bare;
  Operator op = Operator::Add;
  std::vector<ExprId> targets;
  std::vector<Name> names;
  PatternId pattern;
  TypeId type;
  ExprId value;
  ExprId message;
  Block body;
};

struct Decorator {
  ExprId expression;                                 ///< A name, a member or a call.
  std::vector<std::pair<Name, TypeId>> typed_names;  ///< The arguments of `@requires(n: int)`.
};

struct TypeParam {
  Name name;
  std::vector<TypeId> bounds;
};

struct Parameter {
  Name name;
  TypeId type;  ///< No id for a method's `self` or `cls`.
  ExprId default_value;
  bool is_mut = false;
  Spread rest = Spread::None;
};

struct Declaration {
  Name name;
  bool is_public = false;
  std::vector<Decorator> decorators;
  std::vector<TypeParam> type_params;
};

struct Function : Declaration {
  bool is_async = false;
  bool is_property = false;
  bool has_body = false;
  bool yields = false;
  std::vector<Parameter> parameters;
  TypeId for_trait;
  TypeId result;
  Block body;
};

struct Field : Declaration {
  TypeId type;
  ExprId default_value;
  std::vector<Item> metadata;  ///< `as "x"` is `alias="x"`.
};

struct Variant {
  Name name;
  std::vector<TypeId> payload;
  ExprId raw;
  Name alias_of;
};

/// `name = target`, `name = alias target` or `name = partial target(…)`.
struct Alias : Declaration {
  ExprId target;  ///< A name, a member or a Partial.
};

enum class TypeDeclKind : uint8_t { Model, Class, Enum, Newtype, Trait, Alias };

struct TypeDecl : Declaration {
  TypeDeclKind kind = TypeDeclKind::Model;
  Name parent;
  TypeId underlying;  ///< Of a newtype, a type alias or a value enum.
  std::vector<TypeId> adoptions;
  std::vector<Field> fields;
  std::vector<Variant> variants;
  std::vector<Function> methods;
  std::vector<Alias> aliases;
};

struct Capability {
  std::vector<Path> required;
  std::vector<std::pair<Name, TypeId>> scope;
};

struct Global : Declaration {
  bool is_static = false;
  TypeId type;
  ExprId value;  ///< For a capability, its description.
  std::optional<Capability> capability;
};

enum class ImportRoot : uint8_t { Nearby, Parent, Crate, Package, Rust, Python };

struct ImportItem {
  Name name;
  Name bound;  ///< What follows `as`, or else the name.
};

struct Import {
  Span span;
  ImportRoot root = ImportRoot::Nearby;
  uint32_t climb = 0;  ///< Directories, for Parent.
  Path path;
  bool is_public = false;
  Name bound;                     ///< Of `import path`.
  std::vector<ImportItem> items;  ///< Of `from path import …`.
};

/// A construct that parses but that this toolchain does not run, such as "`rusttype`".
struct Unsupported {
  Span span;
  std::string what;
};

struct Declarations {
  std::vector<Import> imports;
  std::vector<Function> functions;
  std::vector<TypeDecl> types;
  std::vector<Global> globals;
  std::vector<Alias> aliases;
  std::vector<Unsupported> unsupported;
};

/// What stands under `when feature(…)`, with the features of the enclosing blocks too.
struct Gated {
  std::vector<std::string> features;
  Span span;
  Declarations declarations;
};

struct Module {
  Arena<ExprId, Expr> exprs;
  Arena<StmtId, Stmt> stmts;
  Arena<PatternId, Pattern> patterns;
  Arena<TypeId, Type> types;
  std::forward_list<std::string> texts;
  Declarations declarations;
  std::vector<Gated> gated;
  Declarations tests;  ///< Of `module tests:`.

  const Expr& operator[](ExprId id) const { return exprs[id]; }
  const Stmt& operator[](StmtId id) const { return stmts[id]; }
  const Pattern& operator[](PatternId id) const { return patterns[id]; }
  const Type& operator[](TypeId id) const { return types[id]; }
};

}  // namespace incan::ast
