#include "cli/driver/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/driver/executed_bodies.hpp"
#include "cli/driver/report.hpp"
#include "cli/driver/traceback.hpp"
#include "cli/driver/version.hpp"
#include "compiler/ir/printer.hpp"
#include "incnsem/encoding.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using receipts::Backend;

/// Passes output on, and enters what was accepted in the log and, if there is one, the transcript.
class WitnessedWriter final : public vm::Writer {
 public:
  WitnessedWriter(vm::Writer& target, receipts::Stream stream, receipts::EvidenceLog& log, Transcript* transcript)
      : target_(target), stream_(stream), log_(log), transcript_(transcript) {}

  std::optional<std::string> write(std::string_view bytes) override {
    if (auto refusal = target_.write(bytes)) return refusal;
    const bool is_stdout = stream_ == receipts::Stream::Stdout;
    log_.output(stream_, bytes);
    if (transcript_) (is_stdout ? transcript_->stdout_bytes : transcript_->stderr_bytes) += bytes;
    if (is_stdout) {
      // The VM writes each print in one call.
      const std::string_view line = bytes.substr(0, bytes.size() - 1);
      log_.printed_line(line);
      if (transcript_) transcript_->printed_lines.emplace_back(line);
    }
    return std::nullopt;
  }

 private:
  vm::Writer& target_;
  receipts::Stream stream_;
  receipts::EvidenceLog& log_;
  Transcript* transcript_;
};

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

std::string describe_failure(const vm::Failure& failure, const SourceMap& sources) {
  std::string text = fmt::format("INCAN-R988-RUNTIME: {}\n", failure.message);
  if (failure.traceback.empty()) return text;
  const vm::TraceFrame& innermost = failure.traceback.back();
  text += location_line(innermost.file, innermost.location.start, innermost.location.end);
  return failure.kind == vm::Failure::Kind::Stream ? text : text + '\n' + render_traceback(failure.traceback, sources);
}

receipts::Selection select(const BuildRequest& request, Backend backend, std::string_view source) {
  receipts::Selection selection{
      .backend = backend,
      .source_identity = identity_of(source),
      .reason = request.backend ? receipts::Reason::ExplicitRequest : receipts::Reason::Default,
      .shadow_requested = request.shadow,
  };
  selection.identity = receipts::compute_identity(selection);
  return selection;
}

receipts::Receipt make_receipt(const receipts::Selection& selection, const ir::Program& analysed,
                               std::string output_identity) {
  receipts::Receipt receipt;
  receipt.compiler_version = kVersion;
  receipt.selection = selection;
  receipt.executed_backend = Backend::Replacement;
  if (selection.shadow_requested) {
    receipt.shadow = receipts::ShadowUnavailable{
        "a legacy process does not expose the return value of `main`, so there is nothing to compare this run with"};
  }
  receipt.output_identity = std::move(output_identity);
  receipt.semantic_module = {"module:main", "main", selection.source_identity, identity_of(ir::print(analysed))};
  receipt.identity = receipts::compute_identity(receipt);
  return receipt;
}

/// Source paths count from the project's root, so that the identity is the same wherever the project lies.
std::string bytecode_identity(incnsem::Module module, const SourceMap& sources, const fs::path& root) {
  for (size_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources[FileId(index)];
    if (file.standard) continue;
    const auto portable = fs::absolute(file.path).lexically_normal().lexically_relative(root);
    std::ranges::replace(module.sources, file.path, portable.string());
  }
  return identity_of(incnsem::encode(module));
}

std::string body_snapshot(const ir::Program& program, std::span<const ir::FunctionId> bodies) {
  std::string text;
  for (const ir::FunctionId body : bodies) text += ir::print(program, body);
  return text;
}

}  // namespace

bool build(const BuildRequest& request, const Console& console) {
  const auto started = Clock::now();
  if (request.report_path) require_replaceable(*request.report_path);

  Session session;
  const SourceMap& sources = session.sources();
  const auto analysis = session.analyse(request.input);
  if (!analysis) {
    console.complain(describe_refusal(session, console.colour));
    return false;
  }
  if (const auto& fault = analysis->entry_fault) {
    console.complain(headline("INCAN-R988-ENTRYPOINT", fault->message, fault->span, sources));
    return false;
  }
  const receipts::Selection selection = select(request, Backend::Replacement, sources[analysis->entry].text);

  const ir::Program& analysed = analysis->program;
  ir::Program optimised = analysed;
  const incnsem::Module module = generate_bytecode(optimised, sources, request.codegen);

  const fs::path root = fs::absolute(analysis->project_root).lexically_normal();
  receipts::EvidenceLog log(receipts::EvidenceStore(root / ".incan/evidence"));
  Transcript transcript;
  WitnessedWriter out(console.out, receipts::Stream::Stdout, log, request.report_path ? &transcript : nullptr);
  WitnessedWriter err(console.err, receipts::Stream::Stderr, log, request.report_path ? &transcript : nullptr);
  const vm::Outcome outcome = vm::run(module, out, err);
  if (outcome.failure) {
    console.complain(describe_failure(*outcome.failure, sources));
    return false;
  }

  const auto bodies = executed_bodies(analysed, optimised, outcome.executed);
  receipts::RunSummary run;
  run.bytecode_identity = bytecode_identity(module, sources, root);
  run.result = outcome.result;
  run.result_type = module.entry.result_type;
  run.ownership_reads = ownership_reads(analysed, bodies);
  run.runtime_requirements = runtime_requirements(analysed, bodies);
  const receipts::Receipt receipt = make_receipt(selection, analysed, log.finish(run));
  write_file_atomically(root / ".incan/backend/receipt.json", receipts::to_json(receipt));

  if (request.report_path) {
    const ExecutionReport report{
        .entrypoint = fs::absolute(sources[analysis->entry].path).lexically_normal(),
        .receipt = receipt,
        .run = run,
        .transcript = transcript,
        .body_snapshot = body_snapshot(analysed, bodies),
        .duration = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - started),
    };
    write_file_atomically(*request.report_path, to_json(report));
  }
  return true;
}

}  // namespace incan::driver
