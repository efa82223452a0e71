#pragma once

#include "cli/driver/console.hpp"
#include "cli/driver/session.hpp"
#include "vm/live_program.hpp"

namespace incan::driver {

/// Runs pieces of code one after another, each seeing what the earlier ones declared. Every piece is checked together
/// with the accepted ones before it, but only its own statements run.
class InteractiveSession {
 public:
  InteractiveSession(Input project, const Console& console, vm::Options options);

  /// Shows any error and gives false; the piece is then forgotten.
  bool evaluate(const std::string& code);

 private:
  bool run(const incnsem::Module& module, const SourceMap& sources);

  Input project_;
  const Console& console_;
  vm::LiveProgram program_;
  std::vector<SourceFile> accepted_;
  size_t count_ = 0;
};

/// Gathers lines into the pieces that an interactive session takes.
class InputGatherer {
 public:
  /// In a script an empty line may stand inside a block; at a terminal it ends the block.
  explicit InputGatherer(bool empty_line_ends_block) : empty_line_ends_block_(empty_line_ends_block) {}

  /// The pieces that the line completes: none, itself, the block before it, or both.
  std::vector<std::string> add(const std::string& line);
  bool is_waiting() const { return !pending_.empty(); }
  /// Whatever is still incomplete.
  std::string take();

 private:
  bool empty_line_ends_block_;
  std::string pending_;
};

}  // namespace incan::driver
