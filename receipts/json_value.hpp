#pragma once

#include <fmt/core.h>
#include <simdjson.h>

#include <vector>

#include "receipts/oven_receipt.hpp"
#include "receipts/receipt.hpp"

namespace incan::receipts {

/// A JSON value that knows where it is, for messages. What is not as asked is thrown as InvalidReceipt.
class JsonValue {
 public:
  JsonValue(simdjson::dom::element element, std::string path) : element_(element), path_(std::move(path)) {}

  /// A null member counts as absent.
  std::optional<JsonValue> find(std::string_view key) const {
    std::optional<JsonValue> found;
    for (const auto [name, member] : as<simdjson::dom::object>("an object")) {
      if (name != key) continue;
      // Readers disagree on which of two wins, so one could show what another had not verified.
      if (found) found->reject("given only once");
      found.emplace(member, path_to(key));
    }
    return found && !found->element_.is_null() ? found : std::nullopt;
  }

  JsonValue operator[](std::string_view key) const {
    if (auto found = find(key)) return *found;
    throw InvalidReceipt(fmt::format("`{}` is missing", path_to(key)));
  }

  std::string text() const { return std::string(as<std::string_view>("a string")); }
  uint64_t number() const { return as<uint64_t>("a whole number, not below zero"); }
  bool flag() const { return as<bool>("true or false"); }
  bool is(std::string_view word) const { return element_.is_string() && text() == word; }

  std::vector<std::string> texts() const {
    std::vector<std::string> all;
    for (const auto item : as<simdjson::dom::array>("an array")) all.push_back(JsonValue(item, path_ + "[]").text());
    return all;
  }

  Digests digests() const {
    Digests all;
    for (const auto member : as<simdjson::dom::object>("an object"))
      all.emplace(member.key, (*this)[member.key].text());
    return all;
  }

  std::string minified() const { return simdjson::minify(element_); }

  size_t size() const { return as<simdjson::dom::array>("an array").size(); }
  JsonValue item(size_t index) const {
    simdjson::dom::element found;
    if (as<simdjson::dom::array>("an array").at(index).get(found) != simdjson::SUCCESS) reject("longer");
    return {found, path_};
  }
  /// What `read` makes of each item of an array.
  template <class Read>
  auto each(Read read) const {
    std::vector<decltype(read(*this))> results;
    for (const auto element : as<simdjson::dom::array>("an array")) results.push_back(read(JsonValue(element, path_)));
    return results;
  }

  /// The payload of `{"name": payload}`.
  std::optional<JsonValue> variant(std::string_view name) const {
    return element_.is_object() && as<simdjson::dom::object>("an object").size() == 1 ? find(name) : std::nullopt;
  }

  template <class Enum>
  Enum enumerator() const {
    const auto& spellings = kSpellings<Enum>;
    for (size_t index = 0; index < spellings.size(); ++index) {
      if (is(spellings[index].json)) return static_cast<Enum>(index);
    }
    reject(fmt::format("`{}` or `{}`", spellings[0].json, spellings[1].json));
  }

  [[noreturn]] void reject(std::string_view wanted) const {
    throw InvalidReceipt(fmt::format("{} must be {}", path_.empty() ? "it" : "`" + path_ + "`", wanted));
  }

 private:
  template <class T>
  T as(std::string_view wanted) const {
    T result{};
    if (element_.get(result) != simdjson::SUCCESS) reject(wanted);
    return result;
  }

  std::string path_to(std::string_view key) const {
    return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key);
  }

  simdjson::dom::element element_;
  std::string path_;
};

}  // namespace incan::receipts
