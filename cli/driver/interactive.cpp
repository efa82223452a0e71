#include "cli/driver/interactive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/driver/codegen.hpp"
#include "cli/driver/traceback.hpp"
#include "compiler/checked/program.hpp"
#include "compiler/syntax/lexer.hpp"

namespace incan::driver {
namespace {

using syntax::Tok;

/// How far the text has got towards being a whole piece.
struct Shape {
  Tok first = Tok::End;
  bool is_open = false;    ///< Within brackets or a triple-quoted string, or just after a decorator.
  bool has_block = false;  ///< More lines may belong to it.
};

/// The lexer reports a string that is never closed from its opening quotes.
bool ends_within_long_string(std::string_view text, const Diagnostics& faults) {
  const std::vector<Diagnostic> all = faults.sorted();
  return std::ranges::any_of(all, [&](const Diagnostic& fault) {
    const std::string_view rest = text.substr(std::min<size_t>(fault.span.start, text.size()));
    return rest.starts_with(R"(""")") || rest.starts_with("'''");
  });
}

Shape shape_of(const std::string& text) {
  // Whatever is wrong here is reported when the piece is parsed.
  Diagnostics faults;
  syntax::FileErrors errors(faults);
  std::vector<syntax::Token> tokens;
  try {
    tokens = syntax::tokenize(FileId(), text, errors);
  } catch (const syntax::FileAbandoned&) {
    return {Tok::Invalid};
  }
  Shape shape{tokens.front().kind};
  int depth = 0;
  Tok previous = Tok::Newline;
  Tok line_start = Tok::End;
  for (const syntax::Token& token : tokens) {
    if (token.kind == Tok::Indent || token.kind == Tok::Dedent || token.kind == Tok::End) continue;
    if (token.kind >= Tok::LeftParen && token.kind <= Tok::RightBrace) {
      depth += token.kind == Tok::LeftParen || token.kind == Tok::LeftBracket || token.kind == Tok::LeftBrace ? 1 : -1;
    }
    if (previous == Tok::Newline) line_start = token.kind;
    shape.has_block = shape.has_block || (previous == Tok::Colon && token.kind == Tok::Newline && depth <= 0);
    previous = token.kind;
  }
  shape.is_open = depth > 0 || line_start == Tok::At || ends_within_long_string(text, faults);
  return shape;
}

}  // namespace

InteractiveSession::InteractiveSession(Input project, const Console& console, vm::Options options)
    : project_(std::move(project)), console_(console), program_(console.out, console.err, options) {}

bool InteractiveSession::evaluate(const std::string& code) {
  const SourceFile piece{fmt::format("<input {}>", ++count_), code};
  Input input = project_;
  input.load_entry = [&](modules::ModuleLoader& loader) {
    modules::ModuleId last;
    for (const SourceFile& earlier : accepted_) last = loader.add_input(earlier.path, earlier.text, last);
    return loader.add_input(piece.path, piece.text, last);
  };
  input.choose_roots = [](sem::Program& program) { program.main = {}; };

  Session session;
  std::optional<Analysis> analysis = session.analyse(input);
  // The optimiser would take it that no later code writes the statics that this code leaves alone.
  const auto linked = analysis ? session.link(analysis->program, {.optimize = false}) : std::nullopt;
  for (const Diagnostic& diagnostic : session.diagnostics().sorted()) {
    // Earlier pieces have had their warnings.
    if (!diagnostic.is_error() && session.sources()[diagnostic.span.file].path != piece.path) continue;
    console_.complain(render_text(diagnostic, session.sources(), console_.colour));
  }
  if (count_ == 1) console_.complain(session.stale_packages());
  if (!linked || !run(linked->module, session.sources())) return false;
  accepted_.push_back(piece);
  return true;
}

bool InteractiveSession::run(const incnsem::Module& module, const SourceMap& sources) {
  std::vector<incnsem::StaticId> statics;
  try {
    statics = program_.add(module);
  } catch (const std::runtime_error& error) {
    Diagnostic diagnostic{.code = Code::Tooling, .message = error.what()};
    console_.complain(render_text(diagnostic.hint("start a new session"), sources, console_.colour));
    return false;
  }
  for (const incnsem::StaticId id : statics) {
    const std::optional<vm::Failure> failure = program_.has_value(id) ? std::nullopt : program_.initialize(id);
    if (!failure) continue;
    if (failure->kind == vm::Failure::Kind::Stream) throw CommandError(failure->message);
    console_.complain(failure->message + '\n' + render_traceback(failure->traceback, sources));
    return false;
  }
  return true;
}

std::vector<std::string> InputGatherer::add(const std::string& line) {
  std::vector<std::string> pieces;
  const bool is_empty = line.find_first_not_of(" \t\r") == std::string::npos;
  if (is_waiting() && !shape_of(pending_).is_open) {
    const Tok first = shape_of(line + '\n').first;
    const bool goes_on =
        first == Tok::End || first == Tok::Else || first == Tok::Elif || line[0] == ' ' || line[0] == '\t';
    if (is_empty ? empty_line_ends_block_ : !goes_on) pieces.push_back(take());
  }
  pending_ += line + '\n';
  const Shape shape = shape_of(pending_);
  if (shape.first == Tok::End) {
    pending_.clear();
  } else if (!shape.is_open && !shape.has_block) {
    pieces.push_back(take());
  }
  return pieces;
}

std::string InputGatherer::take() { return std::exchange(pending_, {}); }

}  // namespace incan::driver
