#include "compiler/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/source/source_map.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::syntax {
namespace {

constexpr uint32_t kTabWidth = 4;
/// An unclosed bracket costs a pass to the end of the file. After this many, the first sign of one is believed.
constexpr size_t kMaxRestarts = 8;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool starts_word(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool continues_word(char c) { return starts_word(c) || is_digit(c); }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_closer(char c) { return c == ')' || c == ']' || c == '}'; }

void require_utf8(FileId file, std::string_view text, FileErrors& errors) {
  const auto valid = static_cast<uint32_t>(valid_utf8_prefix(text));
  if (valid == text.size()) return;
  const bool is_utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  errors.abandon(Code::Lexical, {file, valid, valid + 1},
                 fmt::format("the source is not valid UTF-8: byte 0x{:02X} at offset {}",
                             static_cast<uint8_t>(text[valid]), valid),
                 is_utf16 ? "this looks like UTF-16; save the file as UTF-8" : "save the file as UTF-8");
}

std::string_view stray_character_hint(char32_t scalar) {
  switch (scalar) {
    case ';': return "a statement ends with its line; remove the `;`, and give each statement a line of its own";
    case '!': return "negation is written `not x`";
    case '\\': return "to continue on the next line, put the expression in parentheses";
    case '`':
    case 0x2018:
    case 0x2019:
    case 0x201C:
    case 0x201D: return "strings take straight quotes: \"text\" or 'text'";
    default: break;
  }
  if (scalar < 0x80) return {};
  if (is_whitespace(scalar)) return "replace it with an ordinary space";
  return "outside strings and comments, source is ASCII";
}

class Lexer {
 public:
  Lexer(FileId file, std::string_view text, FileErrors& errors) : file_(file), text_(text), errors_(errors) {}

  std::vector<Token> run() {
    tokens_.reserve(text_.size() / 2 + 2);
    if (text_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
    for (uint32_t width = skip_to_code(); !at_end(); width = logical_line()) indent_to(width);
    for (; levels_.size() > 1; levels_.pop_back()) emit_after_last(Tok::Dedent);
    emit_after_last(Tok::End);
    return std::move(tokens_);
  }

 private:
  struct Level {
    uint32_t width = 0;
    uint32_t tolerated = 0;  ///< A wrong width that has been reported once.
  };

  /// The first line inside brackets that looks like a new statement: where to go on if they never close.
  struct Restart {
    uint32_t at;
    uint32_t width;
    size_t token_count;
    size_t error_count;
    uint32_t bracket;
    bool line_failed;
  };

  bool at_end() const { return at_ >= text_.size(); }
  /// The end of the text reads as a line break.
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  template <class Predicate>
  void skip_while(Predicate test) {
    while (test(peek())) ++at_;
  }
  void skip_to_line_break() { at_ = std::min(text_.find('\n', at_), text_.size()); }

  Token& emit(Tok kind, uint32_t start) {
    return tokens_.emplace_back(Token{.kind = kind, .bracketed = !brackets_.empty(), .start = start, .end = at_});
  }
  void emit_after_last(Tok kind) {
    const uint32_t end = tokens_.empty() ? at_ : tokens_.back().end;
    tokens_.push_back({.kind = kind, .start = end, .end = end});
  }

  /// One error hides any other up to the end of its line, which is more likely its echo than a second mistake.
  void fail(uint32_t start, uint32_t end, std::string message, std::string_view hint = {}) {
    if (at_ >= quiet_until_) {
      errors_.report(Code::Lexical, {file_, start, end}, std::move(message), std::string(hint));
      quiet_until_ = std::min(text_.find('\n', at_), text_.size()) + 1;
    }
    line_failed_ = true;
    emit(Tok::Invalid, at_);
  }

  /// From the start of a line, or a line break, to the next token. Returns the width of its indentation.
  uint32_t skip_to_code() {
    uint32_t width = 0;
    for (; !at_end(); ++at_) {
      if (peek() == '#') skip_to_line_break();
      switch (peek()) {
        case '\n': width = 0; break;
        case ' ': ++width; break;
        case '\t': width += kTabWidth; break;
        case '\r': break;
        default: return width;
      }
    }
    at_ = text_.size();
    return 0;
  }

  void indent_to(uint32_t width) {
    line_failed_ = false;
    line_width_ = width;
    const auto fits = [&](const Level& level) { return width == level.width || width == level.tolerated; };
    if (fits(levels_.back())) return;
    if (width > levels_.back().width) {
      levels_.push_back({width, width});
      emit(Tok::Indent, at_);
      return;
    }
    // Stops at the level that fits, or else at the nearest.
    for (; levels_.size() > 1 && !fits(levels_.back()); levels_.pop_back()) {
      const Level& outer = levels_[levels_.size() - 2];
      if (!fits(outer) && outer.width + levels_.back().width <= 2 * width) break;
      emit_after_last(Tok::Dedent);
    }
    if (fits(levels_.back())) return;
    levels_.back().tolerated = width;
    fail(at_, at_ + 1, "this line's indentation matches no enclosing block",
         fmt::format("it is indented by {}, and the nearest block by {} (a tab counts as {})", width,
                     levels_.back().width, kTabWidth));
  }

  /// Reads through brackets and method chains to the end of the line. Returns the indentation of the next.
  uint32_t logical_line() {
    restart_.reset();
    while (true) {
      skip_while(is_blank);
      if (peek() != '\n' && peek() != '#') {
        token();
        continue;
      }
      uint32_t width = skip_to_code();
      if (brackets_.empty()) {
        if (width > line_width_ && peek() == '.' && peek(1) != '.' && tokens_.back().kind != Tok::Colon) continue;
      } else {
        if (!restart_ && (at_end() || (width <= line_width_ && !is_closer(peek())))) {
          restart_ = Restart{at_, width, tokens_.size(), errors_.count(), brackets_.back(), line_failed_};
        }
        if (!at_end() && (!restart_ || restart_count_ < kMaxRestarts)) continue;
        width = give_up_brackets(*restart_);
      }
      emit_after_last(Tok::Newline);
      return width;
    }
  }

  uint32_t give_up_brackets(const Restart& restart) {
    ++restart_count_;
    tokens_.resize(restart.token_count);
    errors_.truncate(restart.error_count);
    for (size_t i = tokens_.size(); i-- > 0 && tokens_[i].kind != Tok::Newline;) {
      if (tokens_[i].closer >= tokens_.size()) tokens_[i].closer = 0;
    }
    brackets_.clear();
    at_ = restart.at;
    quiet_until_ = 0;
    if (!restart.line_failed) {
      const Token& bracket = tokens_[restart.bracket];
      errors_.report(Code::Lexical, {file_, bracket.start, bracket.end},
                     fmt::format("this `{}` is never closed", text_[bracket.start]));
      emit_after_last(Tok::Invalid);
    }
    return restart.width;
  }

  void token() {
    const uint32_t start = at_;
    const char first = peek();
    if (first == 'f' && is_quote(peek(1))) return format_string();
    if (first == 'b' && is_quote(peek(1))) return string(Tok::Bytes);
    if (is_quote(first)) return string(Tok::String);
    if (is_digit(first)) return number();
    if (starts_word(first)) {
      skip_while(continues_word);
      emit(classify_word(text_.substr(start, at_ - start)), start);
      return;
    }
    const Punctuation* punctuation = match_punctuation(text_.substr(at_));
    if (!punctuation) return stray_character();
    at_ += punctuation->text.size();
    emit(punctuation->kind, start).op = punctuation->op;
    if (first == '(' || first == '[' || first == '{') brackets_.push_back(tokens_.size() - 1);
    if (is_closer(first)) close_bracket(first);
  }

  void close_bracket(char closer) {
    if (brackets_.size() == hole_depth_) return fail(at_ - 1, at_, fmt::format("this `{}` closes nothing", closer));
    const char wanted = closer == ')' ? '(' : closer == ']' ? '[' : '{';
    Token& innermost = tokens_[brackets_.back()];
    const char opener = text_[innermost.start];
    brackets_.pop_back();
    if (opener == wanted) {
      innermost.closer = tokens_.size() - 1;
      return;
    }
    // Either this closer is misspelt, or the one before it is missing.
    if (brackets_.size() > hole_depth_ && text_[tokens_[brackets_.back()].start] == wanted) brackets_.pop_back();
    fail(at_ - 1, at_, fmt::format("this `{}` does not match the open `{}`", closer, opener));
  }

  void stray_character() {
    const uint32_t start = at_;
    const DecodedScalar scalar = decode_utf8(text_.substr(at_));
    at_ += scalar.length;
    const bool is_visible = scalar.value > ' ' && scalar.value < 0x7F;
    const std::string shown =
        is_visible ? fmt::format("`{}`", text_[start]) : fmt::format("U+{:04X}", uint32_t{scalar.value});
    std::string_view hint = stray_character_hint(scalar.value);
    if (hole_depth_ > 0 && scalar.value == '!') hint = "`{x:?}` shows a value as Debug; negation is written `not x`";
    if (hole_depth_ > 0 && scalar.value == '\\') hint = "quotes need no backslash inside `{…}`";
    fail(start, at_, "unexpected character " + shown, hint);
    if (scalar.value == '\\' && hole_depth_ == 0) {
      skip_while(is_blank);
      if (peek() == '\n') skip_to_code();
    }
  }

  /// Takes any letters after the digits too, so that `0xFF` and `9u7` are one faulty token.
  void number() {
    const uint32_t start = at_;
    const auto in_digits = [](char c) { return is_digit(c) || c == '_'; };
    skip_while(in_digits);
    const bool is_tuple_field = !tokens_.empty() && tokens_.back().kind == Tok::Dot;  // `t.0.1`
    if (!is_tuple_field && peek() == '.' && is_digit(peek(1))) {
      ++at_;
      skip_while(in_digits);
    }
    if ((peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-') && is_digit(peek(2))) at_ += 2;
    skip_while(continues_word);
    emit(Tok::Number, start);
  }

  bool at_triple_quote() const { return peek(1) == peek() && peek(2) == peek(); }

  /// From an opening quote to past the closing one. False if there is none.
  bool skip_quoted() {
    const std::string_view quote = text_.substr(at_, at_triple_quote() ? 3 : 1);
    for (at_ += quote.size(); !at_end() && (quote.size() == 3 || peek() != '\n'); ++at_) {
      if (peek() == quote[0] && text_.substr(at_).starts_with(quote)) {
        at_ += quote.size();
        return true;
      }
      if (peek() == '\\' && peek(1) != '\n') ++at_;
    }
    return false;
  }

  void string(Tok kind) {
    const uint32_t start = at_;
    if (kind == Tok::Bytes) ++at_;
    const bool is_triple = at_triple_quote();
    if (!skip_quoted()) {
      // In `f"{x"` the last quote only seems to open a string: the hole reports it.
      if (hole_depth_ == 0) unterminated_string(start, is_triple);
    } else if (kind == Tok::Bytes && is_triple) {
      fail(start, start + 4, "a bytes literal cannot be triple-quoted", "write it on one line, with `\\n` for a break");
    } else {
      emit(kind, start);
    }
  }

  void unterminated_string(uint32_t start, bool is_triple) {
    fail(start, at_, "this string is never closed",
         is_triple ? "" : "add the closing quote; only a plain string in triple quotes can span lines");
  }

  void format_string() {
    const uint32_t start = at_++;
    if (at_triple_quote()) {
      skip_quoted();
      return fail(start, start + 4, "an f-string cannot be triple-quoted",
                  "write it on one line, with `\\n` for a break, or join several with `+`");
    }
    const char quote = text_[at_++];
    emit(Tok::FormatStart, start);
    while (true) {
      format_text(quote);
      if (peek() == '\n') return unterminated_string(start, false);
      const char stop = text_[at_++];
      if (stop == quote) break;
      if (stop == '{') {
        hole();
      } else {
        fail(at_ - 1, at_, "this `}` closes nothing", "write `}}` for a brace in an f-string");
      }
    }
    emit(Tok::FormatEnd, at_ - 1);
  }

  void format_text(char quote) {
    const uint32_t start = at_;
    for (char c = peek(); c != quote && c != '\n'; c = peek()) {
      const bool is_brace = c == '{' || c == '}';
      if (is_brace && peek(1) != c) break;
      const bool is_escape = c == '\\' && (peek(1) == quote || peek(1) == '\\');
      at_ += is_brace || is_escape ? 2 : 1;
    }
    if (at_ > start) emit(Tok::FormatText, start);
  }

  void hole() {
    const uint32_t start = at_ - 1;
    if (brackets_.size() > kMaxNesting) {
      errors_.abandon(Code::Lexical, {file_, start, at_}, fmt::format("nested more than {} levels deep", kMaxNesting),
                      "move the inner parts into variables or functions");
    }
    emit(Tok::HoleStart, start);
    brackets_.push_back(tokens_.size() - 1);
    const size_t outer_depth = std::exchange(hole_depth_, brackets_.size());
    for (skip_while(is_blank); peek() != '\n'; skip_while(is_blank)) {
      if (brackets_.size() == hole_depth_ && peek() == '}') break;
      if (brackets_.size() == hole_depth_ && peek() == ':') {
        format_spec();
      } else {
        token();
      }
    }
    brackets_.resize(std::exchange(hole_depth_, outer_depth) - 1);
    if (peek() == '\n')
      return fail(start, start + 1, "this `{` is never closed", "write `{{` for a brace in an f-string");
    ++at_;
    emit(Tok::HoleEnd, at_ - 1);
  }

  void format_spec() {
    const uint32_t start = at_;
    for (size_t depth = 0; peek() != '\n' && (depth > 0 || peek() != '}'); ++at_) {
      if (peek() == '{') ++depth;
      if (peek() == '}') --depth;
    }
    emit(Tok::FormatSpec, start);
  }

  FileId file_;
  std::string_view text_;
  FileErrors& errors_;
  std::vector<Token> tokens_;
  uint32_t at_ = 0;

  std::vector<Level> levels_{Level()};
  uint32_t line_width_ = 0;
  std::vector<uint32_t> brackets_;  ///< The open ones, as token indices.
  size_t hole_depth_ = 0;           ///< How many of those lie outside the innermost f-string hole, itself included.

  std::optional<Restart> restart_;
  size_t restart_count_ = 0;
  bool line_failed_ = false;
  uint32_t quiet_until_ = 0;
};

}  // namespace

std::vector<Token> tokenize(FileId file, std::string_view text, FileErrors& errors) {
  if (text.size() > kMaxSourceBytes) {
    errors.abandon(Code::Lexical, {file, 0, 0}, fmt::format("the file is larger than {} MiB", kMaxSourceBytes >> 20),
                   "split it into modules");
  }
  require_utf8(file, text, errors);
  return Lexer(file, text, errors).run();
}

}  // namespace incan::syntax
