#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "vm/threader/assembler.hpp"
#include "vm/threader/frame_plan.hpp"

namespace incan::vm {

/// Where a value is at run time: in a slot, or `offset` bytes past the address in a slot.
struct Location {
  static constexpr Offset kDirect = -1;
  const Layout* layout;
  Offset slot;
  Offset offset = kDirect;
  bool one_byte = false;

  bool direct() const { return offset == kDirect; }
};

/// That a place holds a variant, as a Switch or a MakeVariant showed.
struct KnownVariant {
  const incnsem::Place* place;
  uint32_t variant;
};

/// Emits the ops that reach, read, write, retain and release the values that an instruction names.
class Operands {
 public:
  Operands(Machine& machine, const Routine& routine, const FramePlan& plan, Assembler& assembler)
      : machine_(machine), routine_(routine), plan_(plan), assembler_(assembler) {}

  void start_instruction() { scratch_end_ = plan_.scratch; }
  /// Lasts until the next instruction.
  Offset scratch(Offset bytes = kWord) {
    most_scratch_ = std::max(most_scratch_, scratch_end_ + bytes - plan_.scratch);
    return std::exchange(scratch_end_, scratch_end_ + bytes);
  }
  /// The most scratch space that any instruction has taken.
  Offset most_scratch() const { return most_scratch_; }
  Offset constant(Word word);

  const Layout& layout(const incnsem::Operand& operand) const {
    return layout_of(machine_, routine_.function, operand);
  }
  /// The operand's one word, if it is the same every time.
  std::optional<Word> known_word(const incnsem::Operand& operand);
  /// Whether the operand is found through these bytes of the frame.
  bool depends_on(const incnsem::Operand& operand, Offset slot, Offset bytes) const;

  Location locate(const incnsem::Place& place, bool write = false);
  Location locate(const incnsem::Operand& operand);
  /// The location's value in a slot, with no count taken.
  Offset view(const Location& location);
  Offset view(const incnsem::Operand& operand) { return view(locate(operand)); }
  void view_into(Offset slot, const incnsem::Operand& operand);
  /// As `view_into`, but the instruction then owns the value.
  void take_into(Offset slot, const incnsem::Operand& operand);
  Offset take(const incnsem::Operand& operand);
  void load(Offset slot, const Location& from);
  /// Overwrites the old value without releasing it.
  void store(const Location& to, Offset slot);
  void store_word(const Location& to, Word word);
  void address_into(Offset slot, const Location& location);
  Location tag_of(Location value);

  void retain(Offset slot, const Layout& layout);
  void release(Offset slot, const Layout& layout);
  void drop(const incnsem::Place& place);

  std::vector<KnownVariant> known_variants;

 private:
  Location locate_root(const incnsem::Place& place, bool write);
  Location fields_of(const Location& value, bool write);
  Location item_of(const Location& collection, const incnsem::Step& step, bool write);
  std::optional<uint32_t> known_variant(const incnsem::Place& place, size_t steps) const;
  /// The last op, if it computes this location's address from a collection.
  Draft* item_step_of(const Location& location, bool write);
  bool fuse_store(const Location& to, Step word_step, Step byte_step, Offset slot, Word word);
  void write_constant(Offset slot, incnsem::ConstantId id);
  void release_shape(Offset slot, const Shape& shape, const Layout& layout);

  Machine& machine_;
  const Routine& routine_;
  const FramePlan& plan_;
  Assembler& assembler_;
  Offset scratch_end_ = 0;
  Offset most_scratch_ = 0;
};

/// Puts an id or an enumerator into one of an op's fields.
constexpr Offset field(auto value) {
  if constexpr (requires { value.index; }) {
    return static_cast<Offset>(value.index);
  } else {
    return static_cast<Offset>(value);
  }
}

}  // namespace incan::vm
