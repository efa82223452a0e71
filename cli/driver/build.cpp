#include "cli/driver/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/driver/executed_bodies.hpp"
#include "cli/driver/traceback.hpp"
#include "compiler/emit/ownership.hpp"
#include "compiler/ir/printer.hpp"
#include "vm/evidence/package_facts.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using receipts::Backend;

// A failed build opens with one or two lines in a fixed form, for tools. The details, for people, follow.

std::string location_line(std::string_view file, uint32_t start, uint32_t end) {
  return file.empty() ? "" : fmt::format("primary Incan source location: {}:{}..{}\n", file, start, end);
}

std::string headline(std::string_view code, std::string_view message, Span span, const SourceMap& sources) {
  return fmt::format("{}: {}\n{}", code, message,
                     span.file ? location_line(sources[span.file].path, span.start, span.end) : "");
}

std::string describe_refusal(const Session& session, Colour colour) {
  const auto all = session.diagnostics().sorted();
  const Diagnostic& first = *std::ranges::find_if(all, &Diagnostic::is_error);
  return headline(catalog_entry(first.code).code, first.message, first.span, session.sources()) + '\n' +
         render_text(session.diagnostics(), session.sources(), colour);
}

std::string_view code_of(vm::Failure::Kind kind) {
  switch (kind) {
    case vm::Failure::Kind::MissingHost: return "INCAN-R988-UNSUPPORTED";
    case vm::Failure::Kind::Denied: return "INCAN-R1156-DENIED";
    case vm::Failure::Kind::Provider: return "INCAN-R1156-PROVIDER";
    default: return "INCAN-R988-RUNTIME";
  }
}

std::string describe_failure(const vm::Failure& failure, const SourceMap& sources) {
  std::string text = fmt::format("{}: {}\n", code_of(failure.kind), failure.message);
  if (failure.traceback.empty()) return text;
  const vm::TraceFrame& innermost = failure.traceback.back();
  // A denial's message goes on to name its operation receipt.
  const size_t place = failure.kind == vm::Failure::Kind::Denied ? text.find('\n') + 1 : text.size();
  text.insert(place, location_line(innermost.file, innermost.location.start, innermost.location.end));
  return failure.kind == vm::Failure::Kind::Stream ? text : text + '\n' + render_traceback(failure.traceback, sources);
}

receipts::Selection select(const BuildRequest& request, Backend backend, std::string_view source) {
  return receipts::identified({
      .backend = backend,
      .source_identity = identity_of(source),
      .reason = request.backend ? receipts::Reason::ExplicitRequest : receipts::Reason::Default,
      .shadow_requested = request.shadow,
  });
}

/// Source paths count from the project's root, so that identities are the same wherever the project lies.
std::function<std::string(const std::string&)> portable_names(const SourceMap& sources, const fs::path& root) {
  std::map<std::string, std::string> names;
  for (size_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources[FileId(index)];
    if (!file.standard && !file.path.starts_with('<'))
      names[file.path] = fs::absolute(file.path).lexically_normal().lexically_relative(root);
  }
  return [names = std::move(names)](const std::string& path) { return names.contains(path) ? names.at(path) : path; };
}

std::string body_snapshot(const ir::Program& program, std::span<const ir::FunctionId> bodies) {
  std::string text;
  for (const ir::FunctionId body : bodies) text += ir::print(program, body);
  return text;
}

}  // namespace

bool build(const BuildRequest& request, const Console& console) {
  const auto started = Clock::now();

  Session session;
  const SourceMap& sources = session.sources();
  auto analysis = session.analyse(request.input);
  if (!analysis) {
    console.complain(describe_refusal(session, console.colour));
    return false;
  }
  if (const auto& fault = analysis->entry_fault) {
    console.complain(headline("INCAN-R988-ENTRYPOINT", fault->message, fault->span, sources));
    return false;
  }
  const receipts::Selection selection = select(request, Backend::Replacement, sources[analysis->entry].text);

  emit::infer_ownership(analysis->program);  // The evidence lists the reads from before optimisation.
  const ir::Program& analysed = analysis->program;
  ir::Program optimised = analysed;
  const auto linked = session.link(optimised, request.codegen);
  if (!linked) {
    console.complain(describe_refusal(session, console.colour));
    return false;
  }
  if (!session.stale_packages().empty()) console.complain(session.stale_packages());
  const incnsem::Module& module = linked->module;

  const fs::path root = fs::absolute(analysis->project_root).lexically_normal();
  const auto describe_code = [&](std::span<const incnsem::FunctionId> executed) {
    const auto bodies = executed_bodies(analysed, optimised, executed);
    incnsem::BodyFacts own = facts_of(analysed, bodies);
    CodeFacts facts{.runtime_requirements = std::move(own.requirements)};
    std::ranges::transform(own.reads, std::back_inserter(facts.ownership_reads), vm::as_evidence);
    vm::add_package_facts(*linked, executed, facts.ownership_reads, facts.runtime_requirements);
    if (request.execution.report_path) facts.body_snapshot = body_snapshot(analysed, bodies);
    return facts;
  };
  const Subject subject{
      .module = module,
      .root = root,
      .entrypoint = fs::absolute(sources[analysis->entry].path).lexically_normal(),
      .selection = selection,
      .semantic_module = {"module:main", "main", selection.source_identity, identity_of(ir::print(analysed))},
      .package_identities = vm::package_identities(*linked),
      .counters = linked->counters,
      .describe_code = describe_code,
      .portable_name = portable_names(sources, root),
      .started = started,
  };
  const vm::Outcome outcome =
      execute(subject, request.execution, request.program_console ? *request.program_console : console);
  if (outcome.failure) console.complain(describe_failure(*outcome.failure, sources));
  return !outcome.failure;
}

}  // namespace incan::driver
