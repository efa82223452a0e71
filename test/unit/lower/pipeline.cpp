#include "test/unit/lower/pipeline.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cctype>
#include <sstream>

#include "compiler/check/checker.hpp"
#include "compiler/emit/emitter.hpp"
#include "compiler/emit/ownership.hpp"
#include "compiler/ir/printer.hpp"
#include "compiler/ir/validator.hpp"
#include "compiler/mono/monomorphize.hpp"
#include "compiler/optimize/optimize.hpp"
#include "incnsem/verifier.hpp"
#include "vm/vm.hpp"

namespace incan::test {
namespace {

struct Capture : vm::Writer {
  std::string text;
  std::optional<std::string> write(std::string_view bytes) override {
    text += bytes;
    return std::nullopt;
  }
};

void settle(ir::Program& program) {
  for (const std::string& fault : ir::validate(program)) FAIL(fault, "\n", ir::print(program));
  emit::infer_ownership(program);
}

void require_no_errors(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.sorted()) FAIL(diagnostic.message);
}

}  // namespace

Compiled::Compiled(std::string source) {
  Diagnostics diagnostics;
  modules::ModuleLoader loader(sources_, diagnostics, {});
  auto library = check::check_program(loader, loader.add_entry("main.incn", std::move(source)), diagnostics);
  require_no_errors(diagnostics);
  std::optional<ir::Program> program = mono::monomorphize(*library, diagnostics);
  require_no_errors(diagnostics);
  if (program) program_ = std::move(*program);
  settle(program_);
}

Compiled& Compiled::optimize() {
  optimize::optimize(program_);
  settle(program_);
  return *this;
}

std::string Compiled::statements(const std::string& function) const {
  for (size_t id = 0; id < program_.functions.size(); ++id) {
    if (program_.functions[ir::FunctionId(id)].identity != "main::" + function) continue;
    std::istringstream printed(ir::print(program_, ir::FunctionId(id)));
    std::string result;
    std::string line;
    for (std::getline(printed, line); std::getline(printed >> std::ws, line);) {
      if (line.starts_with("local ")) continue;
      for (size_t i = 0; i < line.size(); ++i) {
        bool is_number = line[i] == '%';
        if (!is_number || i == 0 || std::isalnum(line[i - 1]) == 0) result += line[i];
        while (is_number && std::isdigit(line[i + 1]) != 0) ++i;
      }
      result += '\n';
    }
    return result;
  }
  FAIL("no function ", function);
  return {};
}

std::string Compiled::run(const vm::Options& options) const {
  incnsem::Module module = emit::emit(program_, sources_);
  if (std::optional<std::string> fault = incnsem::verify(module)) FAIL(*fault, "\n", ir::print(program_));
  Capture out;
  vm::Outcome outcome = vm::run(module, out, out, options);
  if (!outcome.failure || outcome.failure->kind != vm::Failure::Kind::MemoryLimit) CHECK(outcome.leaked_values == 0);
  if (!outcome.failure) return out.text;
  out.text += outcome.failure->message + '\n';
  for (const vm::TraceFrame& frame : outcome.failure->traceback) {
    for (size_t i = 0; i < frame.repeats; ++i) {
      out.text += fmt::format("{}:{}:{}\n", frame.function, frame.location.line, frame.location.column);
    }
  }
  return out.text;
}

std::string output_of(std::string source) {
  Compiled compiled(std::move(source));
  std::string plain = compiled.run();
  CHECK(compiled.optimize().run() == plain);
  return plain;
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + part.size())) ++count;
  return count;
}

}  // namespace incan::test
