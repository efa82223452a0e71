#pragma once

#include <algorithm>
#include <utility>

#include "compiler/syntax/file_errors.hpp"
#include "compiler/syntax/token.hpp"

namespace incan::syntax {

/// Thrown to leave a line that cannot be parsed. The reason has been reported.
struct LineAbandoned {};

/// A position in a file's tokens, and the ways to report an error there.
class Cursor {
 public:
  Cursor(FileId file, std::string_view text, std::vector<Token> tokens, FileErrors& errors)
      : file_(file), text_(text), tokens_(std::move(tokens)), errors_(errors) {}

  size_t position() const { return position_; }
  /// End, for an index outside the file.
  const Token& token_at(size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  const Token& peek(size_t ahead = 0) const { return token_at(position_ + ahead); }
  const Token& previous() const { return token_at(position_ - 1); }
  bool at(Tok kind) const { return tokens_[position_].kind == kind; }
  bool at(Tok kind, size_t ahead) const { return peek(ahead).kind == kind; }
  bool at_word(std::string_view word, size_t ahead = 0) const {
    return at(Tok::Name, ahead) && text(peek(ahead)) == word;
  }
  /// Also true just after an expression that ends with a block.
  bool at_line_start() const { return previous().kind <= Tok::Dedent; }
  /// Whether the bracket here is closed, and a token of this kind comes next.
  bool brackets_precede(Tok kind) const { return peek().closer != 0 && token_at(peek().closer + 1).kind == kind; }
  /// The indices of the first token of this logical line, and of its Newline.
  size_t line_start() const;
  size_t line_end() const;

  std::string_view text(const Token& token) const { return text_.substr(token.start, token.end - token.start); }
  Span span(const Token& token) const { return {file_, token.start, token.end}; }
  Span here() const { return span(peek()); }
  /// From `first` to the last token consumed.
  Span since(Span first) const { return {file_, first.start, std::max(first.start, previous().end)}; }

  const Token& advance() { return tokens_[at(Tok::End) ? position_ : position_++]; }
  bool accept(Tok kind) { return at(kind) && (advance(), true); }
  bool accept_word(std::string_view word) { return at_word(word) && (advance(), true); }
  void expect(Tok kind, std::string_view hint = {});
  /// Consumes any token as a name.
  ast::Name take_name() { return {text(peek()), span(advance())}; }
  ast::Name expect_name(std::string_view what);
  /// Past the next Newline.
  void skip_line();
  /// Past the indented block that starts here, if one does.
  bool skip_block();

  /// These three are silent on a line where the lexer has found an error already.
  void report(Code code, Span span, std::string message, std::string_view hint = {});
  [[noreturn]] void fail(Span span, std::string message, std::string_view hint = {});
  /// "expected `what`, found …", unless a habit from another language explains the token here better.
  [[noreturn]] void expected(std::string_view what, std::string_view hint = {});
  /// How many syntax errors the parser has met, the silent ones included.
  size_t failures() const { return failures_; }
  /// For a line that the error just reported has probably left in the wrong block.
  void forgive_next_line() { forgiven_line_ = line_end() + 1; }

  /// Lives while one level of the tree is parsed, and enforces the limits on depth.
  class Level {
   public:
    explicit Level(Cursor& cursor) : cursor_(cursor), sibling_height_(std::exchange(cursor.height_, 0)) {
      if (++cursor.depth_ > kMaxNesting) cursor.too_deep();
    }
    ~Level() {
      --cursor_.depth_;
      cursor_.height_ = std::max(sibling_height_, cursor_.height_ + 1);
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Cursor& cursor_;
    size_t sibling_height_;
  };
  /// What has been parsed on this level is about to become the left operand of a new node.
  void extend_chain() {
    if (++height_ > kMaxTreeHeight) too_long();
  }

 private:
  [[noreturn]] void too_deep();
  [[noreturn]] void too_long();
  std::string describe(const Token& token) const;

  FileId file_;
  std::string_view text_;
  std::vector<Token> tokens_;
  FileErrors& errors_;
  size_t position_ = 0;
  size_t forgiven_line_ = SIZE_MAX;
  size_t failures_ = 0;
  size_t depth_ = 0;
  size_t height_ = 0;
};

}  // namespace incan::syntax
