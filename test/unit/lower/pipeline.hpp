#pragma once

#include <string>

#include "compiler/ir/program.hpp"
#include "compiler/source/source_map.hpp"
#include "vm/vm.hpp"

namespace incan::test {

/// A program taken from source to valid monomorphic Body IR. Any fault on the way fails the test.
class Compiled {
 public:
  explicit Compiled(std::string source);

  Compiled& optimize();
  const ir::Program& program() const { return program_; }
  /// The printed statements of a function of the entry module, without indentation and the numbers of locals.
  std::string statements(const std::string& function = "main") const;
  /// What the program prints, then any failure's message and a line `function:line:column` for each frame.
  std::string run(const vm::Options& options = {}) const;

 private:
  SourceMap sources_;
  ir::Program program_;
};

/// The result of `Compiled::run`, which must be the same with and without optimisation.
std::string output_of(std::string source);

size_t occurrences(std::string_view text, std::string_view part);

}  // namespace incan::test
