#pragma once

#include "incnsem/intrinsics.hpp"
#include "incnsem/number_rules.hpp"
#include "vm/interpreter/op.hpp"
#include "vm/values/layout.hpp"

namespace incan::vm {

[[noreturn]] void raise_fault(incnsem::NumberFault fault, TypeKind kind);
/// The item that an item step means, after a negative index is wrapped and, for a write, the collection made unique.
Address find_item(const Op& op, Address frame, Machine& machine, bool write);

/// Its result goes to `a`, and its arguments are `b` (`place` if it is lent), `c` and `d`. `f` is the type of the
/// first argument, or of the result where that is a new list or dict.
Native native_of(incnsem::Intrinsic intrinsic);

/// Each is a Native, with its result in `a`. Unless a comment says otherwise, `f` is the TypeId concerned.
namespace natives {

/// b and c, by the Arithmetic `e`, in the TypeKind `f`.
void arithmetic(const Op& op, Address frame, Machine& machine);
/// b, from the TypeKind `e` to the TypeKind `f`.
void cast(const Op& op, Address frame, Machine& machine);
/// Negative, zero or positive, for b and c of the TypeKind `f`.
void compare(const Op& op, Address frame, Machine& machine);

void retain_value(const Op& op, Address frame, Machine& machine);
void release_value(const Op& op, Address frame, Machine& machine);

// These take over the values that lie side by side from b on: c of them, or as many as the type has.
void make_box(const Op& op, Address frame, Machine& machine);
void make_list(const Op& op, Address frame, Machine& machine);
/// Of the function d.
void make_closure(const Op& op, Address frame, Machine& machine);
/// Of the function d, from the arguments in this frame.
void make_generator(const Op& op, Address frame, Machine& machine);
/// These borrow their c strings, except that `concat_onto` takes over the first.
void concat(const Op& op, Address frame, Machine& machine);
void concat_onto(const Op& op, Address frame, Machine& machine);

// Of the static d.
void check_static(const Op& op, Address frame, Machine& machine);
void lend_static(const Op& op, Address frame, Machine& machine);
void return_static(const Op& op, Address frame, Machine& machine);

/// Charges c steps to the meter.
void charge(const Op& op, Address frame, Machine& machine);
/// The `Option[str]` of a catching call.
void take_caught(const Op& op, Address frame, Machine& machine);
void fail(const Op& op, Address frame, Machine& machine);
/// Lets the machine's watcher inspect it, if that is due.
void watch(const Op& op, Address frame, Machine& machine);

}  // namespace natives
}  // namespace incan::vm
