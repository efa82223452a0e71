// A source file.
#include "test/fuzz/targets/compiling.hpp"

namespace incan::fuzz {
namespace {

void run(std::string_view input) {
  compile_and_run({.path = fresh_folder() + "/main.incn", .text = std::string(input)});
}

const Registration kRegistration("source", {run, mutate_text});

}  // namespace
}  // namespace incan::fuzz
