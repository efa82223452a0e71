#pragma once

#include <string_view>

#include "compiler/checked/types.hpp"
#include "compiler/ir/literal.hpp"
#include "compiler/ir/op.hpp"
#include "receipts/support/span.hpp"
#include "receipts/support/thin_vector.hpp"

// A checked function body: a typed tree in which every name is resolved and every implicit conversion is a node.
// Operators on anything but scalars, builtin functions, methods of builtin types, defaults, spreads, partials,
// comprehensions and asserts have become calls and the few forms below.
namespace incan::sem {

using ExprId = Id<struct ExprTag>;
using PatternId = Id<struct PatternTag>;
using LocalId = Id<struct LocalTag>;

/// When `function` is a trait's method, the first type argument is `Self`, and the monomorphiser picks that type's
/// implementation.
struct Callee {
  FunctionId function;
  std::vector<TypeId> type_arguments;  ///< One for each of the function's `type_params`.

  auto operator<=>(const Callee&) const = default;
};

/// `a`, `b`, `c` are the operands. Statements are expressions of type unit, or Never if they always jump away.
/// An expression of type Never may stand where any type is wanted, and a frozen type where its ordinary form is, or the
/// reverse: they are one type at run time.
enum class ExprKind : uint8_t {
  Error,
  Constant,  ///< `constants[index]`
  // Places, when a is one.
  Local,          ///< `index` is a LocalId.
  Global,         ///< `index` is a GlobalId.
  Field,          ///< Field `index` of tuple, model, class or newtype a.
  RequiredField,  ///< The field `required_fields[index]` of a, whose type is a type parameter or opaque.
  Element,        ///< Of list or bytes a, at b.
  Entry,          ///< The value of dict a for key b. Assigning to it directly inserts.
  Narrow,         ///< The payload of Option a, or the one member of union a, that has this type. Known to be there.

  Primitive,  ///< `op`, which is from Add to Length or a call-free Make, on the operands. `index` is a variant.
  And,        ///< Short-circuit.
  Or,
  Call,         ///< `callees[index]`, with one operand for each parameter.
  CallValue,    ///< Function value a, with the other operands as arguments.
  FunctionRef,  ///< `callees[index]` as a value.
  Closure,      ///< Parameters `locals`, body a. It captures a copy of each outer local that it reads.
  LazyBlock,    ///< A generator that runs a, capturing as a closure does.
  Catch,        ///< Runs a, giving the message of its failure as an `Option[str]`.
  Try,          ///< `a?`, on a Result or an Option.
  Await,        ///< Suspends until a is ready. The last operand is a constant that names the place in source.
  /// Likewise for the first to be ready of several. Gives a tuple of Options, in which only the winner's is `Some`.
  Race,

  Block,   ///< The operands in order, in a scope of their own. Valued by the last one unless its type is unit or Never.
  Let,     ///< Declares the locals of irrefutable `patterns[0]`, as copies out of a.
  Assign,  ///< Place a = b. Evaluates b first.
  Update,  ///< Place a = b, where b reads the old value through Current. Evaluates the indices of a once.
  Current,
  If,  ///< Condition a, then b, and optionally else c.
  /// Subject a, then for each of `patterns` two operands: a guard (or no id) and a body. Also `if let`.
  Match,
  Loop,   ///< Repeats a. Valued by its `break`s.
  For,    ///< Source a, irrefutable `patterns[0]`, body b.
  Break,  ///< Optionally with value a.
  Continue,
  Return,  ///< With value a, which is unit in a generator.
  Yield,
  Fail,  ///< With message a.

  // The sources of a For; each has the type of its items.
  OverRange,      ///< From a up to b, in steps of c; without c, up to and including b.
  OverElements,   ///< Of list or bytes a.
  OverKeys,       ///< Of dict or set a.
  OverValues,     ///< Of dict a.
  OverScalars,    ///< Of string a.
  OverGenerator,  ///< Pulls from a.
  OverEnumerate,  ///< Numbers source a.
  OverZip,        ///< Pairs sources a and b.
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  TypeId type = kError;
  Span span;
  std::vector<ExprId> operands;
  uint32_t index = 0;
  ir::Op op = ir::Op::Use;
  /// The checker made this node up, so no rule about what users may write applies to it.
  bool implicit = false;
  /// The positions of the operands in the order of evaluation, where that is not left to right.
  ThinVector<uint32_t> order;
  ThinVector<PatternId> patterns;
  ThinVector<LocalId> locals;
};

enum class PatternKind : uint8_t {
  Wildcard,
  Bind,      ///< `index` is a LocalId.
  Constant,  ///< `constants[index]`
  Record,    ///< A tuple, model, class or newtype, with a part for every field.
  Variant,   ///< Variant `index` of an enum, Option or Result, with a part for every payload field.
  Member,    ///< The member of a union that has the type of parts[0].
  /// A value of a union whose member is one of those of the smaller union that is the type of parts[0].
  Subset,
  Or,  ///< Each alternative binds the same LocalIds.
};

struct Pattern {
  PatternKind kind = PatternKind::Wildcard;
  TypeId type = kError;  ///< Of the value matched.
  Span span;
  uint32_t index = 0;
  std::vector<PatternId> parts;
};

enum class LocalKind : uint8_t { Parameter, Binding, LoopVariable, PatternVariable, Temporary };

struct Local {
  std::string_view name;
  TypeId type = kError;
  Span span;
  LocalKind kind = LocalKind::Binding;
  bool is_mut = false;  ///< Declared `mut`. Temporaries always are.
  bool marked = false;  ///< A `mut` parameter that is the caller's place.
  GlobalId alias_of;    ///< The static that it was bound to directly, and shares until it is reassigned.
  // The mutation rules fill these in.
  bool reassigned = false;
  bool is_view = false;  ///< A loop or pattern variable through which the matched place is changed.
};

struct Body {
  std::vector<LocalId> parameters;
  /// A Block. Where its type is neither unit nor Never, its value is the result. Otherwise reaching its end returns
  /// unit, or fails in a function that returns something else.
  ExprId root;
  Arena<ExprId, Expr> exprs;
  Arena<PatternId, Pattern> patterns;
  Arena<LocalId, Local> locals;
  std::vector<ir::Literal> constants;
  std::vector<Callee> callees;
  /// Every type that the source spells out inside the body, for the rules on well-formed types.
  std::vector<std::pair<TypeId, Span>> annotations;
};

}  // namespace incan::sem
