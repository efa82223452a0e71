#pragma once

#include "cli/driver/session.hpp"
#include "compiler/diagnostics/render.hpp"
#include "compiler/rust/emitter.hpp"
#include "test/fuzz/harness.hpp"

namespace incan::fuzz {

/// Takes a program through the front end and, if it has no errors, through both backends and into a run.
inline void compile_and_run(const driver::Input& input) {
  driver::Session session;
  if (auto analysis = session.analyse_runnable(input)) {
    rust::emit(analysis->program, session.sources(), session.diagnostics());
    if (const auto linked = session.link(analysis->program, {.validate_ir = true})) run_confined(linked->module);
  } else {
    require(session.diagnostics().error_count() > 0, "a program is refused without a reason");
  }
  render_text(session.diagnostics(), session.sources(), Colour::On);
  render_json(session.diagnostics(), session.sources());
}

}  // namespace incan::fuzz
