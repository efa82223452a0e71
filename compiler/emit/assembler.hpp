#pragma once

#include <variant>
#include <vector>

#include "incnsem/bytecode.hpp"

namespace incan::emit {

/// Collects one function's instructions, whose jumps name labels, and lays them out.
class Assembler {
 public:
  using Label = uint32_t;
  /// A point between instructions, good until something before it is moved.
  using Mark = size_t;

  Label new_label() { return label_count_++; }
  void bind(Label label) { items_.emplace_back(label); }
  void add(incnsem::Instruction instruction) { items_.emplace_back(std::move(instruction)); }

  Mark mark() const { return items_.size(); }
  // Control must not fall into or out of the code that these two move.
  /// Puts the code since `middle` before the code from `first` to `middle`.
  void rotate(Mark first, Mark middle);
  /// Puts the code since `first` at the end of the function.
  void set_aside(Mark first);

  /// The code with positions for labels, and without unreachable instructions or needless jumps.
  std::vector<incnsem::Instruction> finish() &&;

 private:
  using Item = std::variant<Label, incnsem::Instruction>;

  std::vector<Item> items_;
  std::vector<Item> aside_;
  Label label_count_ = 0;
};

}  // namespace incan::emit
