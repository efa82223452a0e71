#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "compiler/diagnostics/render.hpp"
#include "receipts/support/unicode.hpp"

namespace incan {
namespace {

constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";
constexpr std::string_view kBold = "1";

/// How many bytes of a long line are shown before a span's start, and after it.
constexpr size_t kContext = 120;
constexpr size_t kProseWidth = 100;
// Generated source can draw messages of any length and number. JSON has them all.
constexpr size_t kLongestMessage = 2000;
constexpr size_t kMostNotes = 20;
constexpr size_t kMostShown = 100;

struct Printable {
  std::string text;
  size_t width = 0;  ///< In terminal cells.
};

/// Tabs become spaces, so that a caret lines up, and control characters cannot reach the terminal.
Printable printable(std::string_view source) {
  Printable result;
  while (!source.empty()) {
    const DecodedScalar scalar = decode_utf8(source);
    source.remove_prefix(scalar.length);
    if (scalar.value == '\t') {
      result.text += "    ";
      result.width += 4;
      continue;
    }
    const bool is_control = utf8proc_category(scalar.value) == UTF8PROC_CATEGORY_CC;
    const char32_t shown = is_control ? kReplacementCharacter : scalar.value;
    append_utf8(result.text, shown);
    result.width += utf8proc_charwidth(shown);
  }
  return result;
}

size_t scalar_boundary(std::string_view line, size_t at) {
  at = std::min(at, line.size());
  while (at < line.size() && is_continuation_byte(line[at])) ++at;
  return at;
}

std::string abridged(std::string_view text) {
  if (text.size() <= kLongestMessage) return std::string(text);
  return fmt::format("{}...{}", text.substr(0, scalar_boundary(text, kContext)),
                     text.substr(scalar_boundary(text, text.size() - kContext)));
}

class TextRenderer {
 public:
  TextRenderer(const SourceMap& sources, Colour colour) : sources_(sources), colour_(colour) {}

  std::string render(const Diagnostic& diagnostic) {
    const CatalogEntry& entry = catalog_entry(diagnostic.code);
    const std::string_view style = diagnostic.is_error() ? kRed : kYellow;
    gutter_ = line_number_width(diagnostic.span);
    for (const RelatedSpan& related : diagnostic.related) gutter_ = std::max(gutter_, line_number_width(related.span));

    std::string out = heading(style, fmt::format("{}[{}]", entry.severity, entry.code), abridged(diagnostic.message));
    const bool is_mismatch = !diagnostic.expected.empty() && !diagnostic.actual.empty() &&
                             diagnostic.message.find(diagnostic.expected) == std::string::npos;
    const std::string label =
        is_mismatch ? fmt::format("expected `{}`, found `{}`", diagnostic.expected, diagnostic.actual) : "";
    out += excerpt(diagnostic.span, style, '^', label);
    for (const RelatedSpan& related : diagnostic.related) out += excerpt(related.span, kBlue, '-', related.label);
    const size_t notes = std::min(diagnostic.notes.size(), kMostNotes);
    for (size_t i = 0; i < notes; ++i) out += footnote(kBold, "note", abridged(diagnostic.notes[i]));
    if (notes < diagnostic.notes.size())
      out += footnote(kBold, "note", fmt::format("and {} more", diagnostic.notes.size() - notes));
    for (const std::string& hint : diagnostic.hints) out += footnote(kCyan, "hint", abridged(hint));
    return out;
  }

  std::string heading(std::string_view style, std::string_view kind, std::string_view message) const {
    return paint(style, kind) + paint(kBold, ": " + printable(message).text) + '\n';
  }

 private:
  std::string paint(std::string_view style, std::string_view text) const {
    return colour_ == Colour::On ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  size_t line_number_width(Span span) const {
    return span.file ? std::to_string(sources_.position(span.file, span.start).line).size() : 1;
  }

  std::string margin(std::string_view number, std::string_view mark) const {
    return std::string(gutter_ - number.size(), ' ') + paint(kBlue, fmt::format("{}{}", number, mark));
  }

  std::string footnote(std::string_view style, std::string_view kind, std::string_view text) const {
    std::string out = margin("", " = ") + paint(style, kind) + ": ";
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      out += printable(text.substr(0, end)).text + '\n' + std::string(gutter_ + kind.size() + 5, ' ');
      text.remove_prefix(end + 1);
    }
    return out + printable(text).text + '\n';
  }

  /// The place, its first line, and a mark under the span.
  std::string excerpt(Span span, std::string_view style, char mark, std::string_view label) const {
    if (!span.file) return label.empty() ? "" : footnote(kBold, "note", label);
    const SourceFile& file = sources_[span.file];
    const Position position = sources_.position(span.file, span.start);
    const std::string_view line = sources_.line(span.file, position.line);
    const size_t line_start = line.data() - file.text.data();
    const size_t start = std::min(std::max<size_t>(span.start, line_start) - line_start, line.size());
    const size_t first = start > kContext ? std::min(start, scalar_boundary(line, start - kContext)) : 0;
    const size_t last = scalar_boundary(line, start + kContext);
    const size_t end = std::min<size_t>(start + (std::max(span.start, span.end) - span.start), last);

    const std::string_view cut = first > 0 ? "..." : "";
    const std::string indent(cut.size() + printable(line.substr(first, start - first)).width, ' ');
    std::string marks(std::max<size_t>(1, printable(line.substr(start, end - start)).width), mark);
    if (!label.empty()) marks += ' ' + printable(label).text;
    return fmt::format("{} {}:{}:{}\n{}\n{} {}{}{}\n{} {}{}\n", margin("", "-->"), printable(file.path).text,
                       position.line, position.column, margin("", " |"), margin(std::to_string(position.line), " |"),
                       cut, printable(line.substr(first, last - first)).text, last < line.size() ? "..." : "",
                       margin("", " |"), indent, paint(style, marks));
  }

  const SourceMap& sources_;
  Colour colour_;
  size_t gutter_ = 1;
};

std::string paragraph(std::string text) {
  for (size_t line = 0; text.size() - line > kProseWidth;) {
    const size_t space = text.rfind(' ', line + kProseWidth);
    if (space == std::string::npos || space < line) break;
    text[space] = '\n';
    line = space + 1;
  }
  return '\n' + text + '\n';
}

std::string indented(std::string_view text) {
  std::string out = "\n";
  for (const char c : text) {
    if (out.back() == '\n' && c != '\n') out += "    ";
    out += c;
  }
  return out;
}

}  // namespace

std::string render_text(const Diagnostic& diagnostic, const SourceMap& sources, Colour colour) {
  return TextRenderer(sources, colour).render(diagnostic);
}

std::string render_text(const Diagnostics& diagnostics, const SourceMap& sources, Colour colour) {
  TextRenderer renderer(sources, colour);
  std::string out;
  size_t errors = 0;
  size_t warnings = 0;
  for (const Diagnostic& diagnostic : diagnostics.sorted()) {
    // One more than that, for the parser's word that it stopped.
    if ((diagnostic.is_error() ? errors : warnings)++ > kMostShown) continue;
    if (!out.empty()) out += '\n';
    out += renderer.render(diagnostic);
  }
  const auto total = [](size_t count, std::string_view noun) {
    return fmt::format("found {} {}{}", count, noun, count > kMostShown + 1 ? "; only the first are shown" : "");
  };
  if (warnings > kMostShown + 1) out += '\n' + renderer.heading(kYellow, "warning", total(warnings, "warnings"));
  if (errors > 1) out += '\n' + renderer.heading(kRed, "error", total(errors, "errors"));
  return out;
}

std::string render_text(const CatalogEntry& entry) {
  std::string out = fmt::format("{}: {}\n", entry.code, entry.title);
  out += paragraph(fmt::format("{} {}", entry.summary, entry.explanation));
  if (!entry.example.empty()) out += "\nExample:\n" + indented(entry.example);
  return out + paragraph(fmt::format("Common cause: {}", entry.cause)) + paragraph(fmt::format("Fix: {}", entry.fix));
}

}  // namespace incan
