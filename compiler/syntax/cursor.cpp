#include "compiler/syntax/cursor.hpp"

#include <fmt/core.h>

#include "compiler/syntax/habits.hpp"

namespace incan::syntax {

size_t Cursor::line_start() const {
  size_t index = position_;
  while (token_at(index - 1).kind > Tok::Dedent) --index;
  return index;
}

size_t Cursor::line_end() const {
  size_t index = position_;
  while (token_at(index).kind > Tok::Newline) ++index;
  return index;
}

void Cursor::expect(Tok kind, std::string_view hint) {
  if (!accept(kind)) expected(fmt::format("`{}`", spelling(kind)), hint);
}

ast::Name Cursor::expect_name(std::string_view what) {
  if (at(Tok::Name)) return take_name();
  if (!is_reserved(peek().kind)) expected(what);
  fail(here(), fmt::format("expected {}, found the reserved word `{}`", what, text(peek())),
       fmt::format("if it is meant as a name, choose another, such as `{}_`", text(peek())));
}

void Cursor::skip_line() {
  if (at(Tok::Dedent) || at(Tok::Indent)) return;
  position_ = line_end();
  advance();
}

bool Cursor::skip_block() {
  if (!accept(Tok::Indent)) return false;
  for (size_t depth = 1; depth > 0; advance()) {
    if (at(Tok::Indent)) ++depth;
    if (at(Tok::Dedent)) --depth;
  }
  return true;
}

void Cursor::report(Code code, Span span, std::string message, std::string_view hint) {
  const size_t first = line_start();
  const auto is_invalid = [](const Token& token) { return token.kind == Tok::Invalid; };
  const bool is_silent = first == forgiven_line_ || std::any_of(&tokens_[first], &tokens_[line_end()], is_invalid);
  if (is_silent || code != Code::Type) ++failures_;
  if (!is_silent) return errors_.report(code, span, std::move(message), std::string(hint));
  // Silent errors do not count towards the file's limit, so a line must not be searched for each of many.
  if (code == Code::Type) throw LineAbandoned();
}

void Cursor::fail(Span span, std::string message, std::string_view hint) {
  report(Code::Syntax, span, std::move(message), hint);
  throw LineAbandoned();
}

void Cursor::expected(std::string_view what, std::string_view hint) {
  if (std::optional<Habit> habit = recognise_habit(*this)) fail(habit->span, std::move(habit->message), habit->hint);
  fail(here(), fmt::format("expected {}, found {}", what, describe(peek())), hint);
}

std::string Cursor::describe(const Token& token) const {
  constexpr size_t kLongestShown = 40;
  switch (token.kind) {
    case Tok::End: return "the end of the file";
    case Tok::Newline: return "the end of the line";
    case Tok::Indent: return "an indented line";
    case Tok::Dedent: return "the end of the block";
    case Tok::String: return "a string";
    case Tok::Bytes: return "a bytes literal";
    case Tok::FormatStart: return "an f-string";
    case Tok::FormatSpec: return "`:`";
    default: return fmt::format("`{}`", text(token).substr(0, kLongestShown));
  }
}

void Cursor::too_deep() {
  errors_.abandon(Code::Syntax, here(), fmt::format("nested more than {} levels deep", kMaxNesting),
                  "move the inner parts into variables or functions");
}

void Cursor::too_long() {
  const bool is_branch = at(Tok::Elif) || at(Tok::Else);
  errors_.abandon(Code::Syntax, here(),
                  fmt::format("{} more than {} {}", is_branch ? "this `if` has" : "this expression chains",
                              kMaxTreeHeight, is_branch ? "branches" : "operations"),
                  is_branch ? "use `match`, or look the value up in a dict" : "split it into several statements");
}

}  // namespace incan::syntax
