#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/literal.hpp"
#include "compiler/ir/op.hpp"
#include "incnsem/intrinsics.hpp"
#include "receipts/support/span.hpp"

// Body IR: flat statements over typed locals and places, inside nested blocks. It has two forms. In a generic body
// (generic.hpp) types are the checker's and callees are still declarations; in a monomorphic one (program.hpp) types
// are those of the run time.
namespace incan::ir {

using incnsem::Passing;
using incnsem::TypeId;
using LocalId = Id<struct LocalTag>;
using StaticId = Id<struct StaticTag>;
using InlinedId = Id<struct InlinedTag>;

struct Step {
  enum class Kind : uint8_t {
    Field,     ///< Field `index` of a record.
    Payload,   ///< Field `index` of an enum, which fails unless the enum holds `variant`.
    Element,   ///< Of a list, at the `int` in `position`: from the end if negative; out of range is an IndexError.
    Key,       ///< Of the dict entry numbered by `position`. Never written.
    Value,     ///< Of the dict entry numbered by `position`.
    Member,    ///< Generic bodies only: the member of a union that has the type numbered `index`.
    Required,  ///< Generic bodies only: the field that `sem::Program::required_fields[index]` names.
  };
  Kind kind = Kind::Field;
  uint32_t index = 0;
  uint32_t variant = 0;
  LocalId position;
  bool in_range = false;  ///< Of an Element that is known to exist.

  bool operator==(const Step&) const = default;
};

/// Where a value lives: a local or else a static, then a path into it. A write makes its own path unique.
struct Place {
  LocalId local;
  StaticId global;
  std::vector<Step> path;

  bool is_local() const { return local && path.empty(); }
  bool operator==(const Place&) const = default;
};

/// What a read does to its place. Lowering writes Clone wherever a value is consumed; the ownership pass makes that
/// Copy for unmanaged types and Move at a local's last use.
enum class Ownership : uint8_t { Copy, Move, Clone, Borrow, MutBorrow };

struct Read {
  Place place;
  Ownership ownership = Ownership::Clone;
  Span span;
};

struct Constant {
  TypeId type;
  Literal value;
};

using Operand = std::variant<Read, Constant>;

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Op op = Op::Use;
  uint32_t index = 0;           ///< A function, intrinsic, variant or label. Labels are unique in a body.
  std::optional<Place> target;  ///< Only Use writes anything but a whole local. A call may have none.
  std::vector<Operand> operands;
  std::vector<Block> blocks;
  Span span;
  InlinedId inlined;  ///< The inlined call that this statement came from, if any.
};

struct Local {
  TypeId type;
  std::string name;                  ///< Empty for a temporary.
  Passing passing = Passing::Owned;  ///< Of a parameter. Lowering never writes Borrowed.
};

/// A call that the optimiser replaced by the callee's statements, kept for tracebacks.
struct InlinedCall {
  std::string name;  ///< The callee's, which may be gone from the program.
  bool hidden = false;
  Span call;
  InlinedId parent;
};

enum class BodyKind : uint8_t { Function, Generator };

/// Every local is written before it is read, on every path, and no path runs off the end of `statements`.
struct Body {
  std::string name;  ///< As tracebacks and `__name__` show it.
  Span span;
  BodyKind kind = BodyKind::Function;
  bool hidden = false;        ///< Standard-library or generated code, which tracebacks skip.
  std::vector<Local> locals;  ///< Parameters first; a closure's captures first of all.
  uint32_t parameter_count = 0;
  uint32_t capture_count = 0;
  uint32_t label_count = 0;
  TypeId result;  ///< Of a call, so `Generator[T]` for a generator.
  Block statements;
  std::vector<InlinedCall> inlined;

  Local& operator[](LocalId id) { return locals[id.index]; }
  const Local& operator[](LocalId id) const { return locals[id.index]; }
};

}  // namespace incan::ir
