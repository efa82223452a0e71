#pragma once

#include "cli/commands/command.hpp"
#include "cli/driver/codegen.hpp"
#include "cli/driver/session.hpp"
#include "receipts/receipt.hpp"

// Flags that several commands take, and what they mean.
namespace incan::cli {

inline constexpr Flag kFormatFlags[] = {{"format", "text|json", "the form of the output (default: text)"}};

inline constexpr Flag kFeatureFlags[] = {
    {"features", "A,B", "turn on these package features", true},
    {"no-default-features", "", "leave the `default` feature off"},
    {"all-features", "", "turn on every package feature"},
};

inline constexpr Flag kCodegenFlags[] = {
    {"no-optimize", "", "skip the optimiser"},
    {"validate-ir", "", "check Body IR after each pass, and that a run frees every value"},
};

/// Scripts written for the reference toolchain pass these. They have no help, and no effect here.
inline constexpr Flag kIgnoredBuildFlags[] = {
    {"release"},
    {"locked"},
    {"offline"},
    {"frozen"},
    {"workspace"},
    {"sdk-profile", "NAME"},
    {"member", "NAME", "", true},
};

inline bool wants_json(const Arguments& arguments) { return arguments.value("format") == "json"; }

inline driver::Input input_of(const Arguments& arguments) {
  return {
      .path = arguments.operands.empty() ? "." : arguments.operands.front(),
      .features = {arguments.values("features"), arguments.has("no-default-features"), arguments.has("all-features")}};
}

inline driver::CodegenOptions codegen_options_of(const Arguments& arguments) {
  return {.optimize = !arguments.has("no-optimize"), .validate_ir = arguments.has("validate-ir")};
}

inline std::optional<receipts::Backend> backend_of(const Arguments& arguments) {
  if (!arguments.has("backend")) return std::nullopt;
  return arguments.value("backend") == "legacy" ? receipts::Backend::Legacy : receipts::Backend::Replacement;
}

/// Shows why the session gave no program, and gives the exit status for that.
inline int refuse(const driver::Session& session, const driver::Console& console) {
  console.complain(render_text(session.diagnostics(), session.sources(), console.colour));
  return 1;
}

}  // namespace incan::cli
