#include "vm/library/json.hpp"

#include <simdjson.h>

#include "vm/values/lists.hpp"
#include "vm/values/strings.hpp"

namespace incan::vm::json {
namespace {

using simdjson::dom::element;
using simdjson::dom::element_type;

// These three agree with `core/json_nodes.incn`.
enum class Kind : int64_t { Null, Boolean, Integer, Float, Text, Array, Object };
struct Marks {
  Kind kind;
  int64_t start;
  int64_t end;
  int64_t following;
};
constexpr size_t kDeepest = 127;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// What simdjson allocates for each byte of text, outside the heap that a memory limit covers.
constexpr size_t kWorkingBytes = 16;

/// Keys count as nodes. Gives false if the value is nested too deeply.
bool count_nodes(element value, size_t depth, size_t& count) {
  ++count;
  if (!value.is_array() && !value.is_object()) return true;
  if (depth == kDeepest) return false;
  if (value.is_array()) {
    for (const element item : simdjson::dom::array(value)) {
      if (!count_nodes(item, depth + 1, count)) return false;
    }
    return true;
  }
  for (const auto [key, item] : simdjson::dom::object(value)) {
    if (!count_nodes(item, depth + 1, ++count)) return false;
  }
  return true;
}

/// simdjson keeps neither offsets nor the spelling of numbers, so this follows its tree through the validated text.
class Transcriber {
 public:
  Transcriber(Store& store, std::string_view text, size_t offset, Marks* marks, String** texts)
      : store_(store), text_(text), offset_(offset), marks_(marks), texts_(texts) {}

  void add(element value) {
    switch (value.type()) {
      case element_type::NULL_VALUE: return add_word(Kind::Null);
      case element_type::BOOL: return add_word(Kind::Boolean);
      case element_type::DOUBLE: return add_word(Kind::Float);
      case element_type::STRING: return add_text(strings::make(store_, std::string_view(value)));
      case element_type::ARRAY:
        return add_container(Kind::Array, [&] {
          for (const element item : simdjson::dom::array(value)) add(item);
        });
      case element_type::OBJECT:
        return add_container(Kind::Object, [&] {
          for (const auto [key, item] : simdjson::dom::object(value)) {
            add_text(shared(key));
            add(item);
          }
        });
      default: return add_word(Kind::Integer);
    }
  }

 private:
  static bool separates(char byte) { return static_cast<unsigned char>(byte) <= ' ' || byte == ',' || byte == ':'; }

  /// For the texts that recur, such as keys: most of a document's strings are then one of a few.
  String* shared(std::string_view text) {
    String*& recent = recent_[std::hash<std::string_view>()(text) % recent_.size()];
    if (recent != nullptr && recent->view() == text) return retained(recent);
    return recent = strings::make(store_, text);
  }

  size_t skip_separators() {
    while (separates(text_[offset_])) ++offset_;
    return offset_;
  }

  void finish(size_t node, Kind kind, size_t start, String* text) {
    marks_[node] = {kind, static_cast<int64_t>(start), static_cast<int64_t>(offset_), static_cast<int64_t>(count_)};
    texts_[node] = text;
  }

  void add_word(Kind kind) {
    const size_t start = skip_separators();
    while (offset_ < text_.size() && !separates(text_[offset_]) && text_[offset_] != ']' && text_[offset_] != '}') {
      ++offset_;
    }
    const std::string_view word = text_.substr(start, offset_ - start);
    const bool is_number = kind == Kind::Integer || kind == Kind::Float;
    finish(count_++, kind, start, is_number ? strings::make(store_, word) : shared(word));
  }

  void add_text(String* content) {
    const size_t start = skip_separators();
    for (++offset_; text_[offset_] != '"'; ++offset_) offset_ += text_[offset_] == '\\' ? 1 : 0;
    ++offset_;
    finish(count_++, Kind::Text, start, content);
  }

  template <class AddMembers>
  void add_container(Kind kind, AddMembers add_members) {
    const size_t node = count_++;
    const size_t start = skip_separators();
    ++offset_;
    add_members();
    offset_ = skip_separators() + 1;
    finish(node, kind, start, shared(""));
  }

  Store& store_;
  std::string_view text_;
  size_t offset_;
  Marks* marks_;
  String** texts_;
  size_t count_ = 0;
  std::array<String*, 256> recent_{};  ///< `texts_` owns them.
};

}  // namespace

List* scan(Store& store, const Layout& marks, List*& texts, String* source) {
  const size_t start = source->view().starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view text = source->view().substr(start);
  store.heap().require(text.size(), kWorkingBytes);
  simdjson::dom::parser parser;
  element root;
  size_t count = 0;
  // Some versions of simdjson would skip a second byte order mark.
  if (text.starts_with(kByteOrderMark) || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS ||
      !count_nodes(root, 0, count)) {
    return lists::allocate(store, marks, 0);
  }
  List* found = lists::allocate(store, marks, count * sizeof(Marks) / kWord);
  lists::reserve(store, texts, static_cast<int64_t>(count));
  Transcriber(store, source->view(), start, &at<Marks>(contents(found)), &at<String*>(contents(texts)) + texts->size)
      .add(root);
  texts->size += count;
  return found;
}

}  // namespace incan::vm::json
