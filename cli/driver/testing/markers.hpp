#pragma once

#include "cli/driver/testing/suite.hpp"

namespace incan::driver::testing {

/// One way to call a test.
struct Variation {
  std::string id;
  std::map<std::string, std::string, std::less<>> arguments;  ///< Source text, by parameter.
  Marks marks;
};

struct FixtureOptions {
  bool outlives_test = false;
  bool autouse = false;
};

/// Reads the `std.testing` decorators of one module. Their arguments are never run, so they must be literals.
class MarkerReader {
 public:
  MarkerReader(const modules::Module& module, const SourceMap& sources, const CollectOptions& options,
               Diagnostics& diagnostics)
      : module_(module), syntax_(module.syntax), sources_(sources), options_(options), diagnostics_(diagnostics) {}

  bool has(const ast::Function& function, std::string_view marker) const {
    return static_cast<bool>(find(function, marker));
  }
  FixtureOptions fixture_options(const ast::Function& fixture);
  /// One for each combination of its `@parametrize` cases. With `registered`, any other marker name is an error.
  std::vector<Variation> variations(const ast::Function& test, const std::set<std::string>* registered);
  /// The strings of a const such as `TEST_MARKS`.
  std::set<std::string> listed_in(std::string_view constant);

 private:
  std::vector<ast::ExprId> markers_of(const ast::Function& function) const;
  ast::ExprId find(const ast::Function& function, std::string_view marker) const;
  /// The arguments for these parameters, with no id where one is left out.
  std::vector<ast::ExprId> bind(ast::ExprId call, const std::vector<std::string_view>& parameters, size_t required);
  void apply(ast::ExprId marker, Marks& marks);
  std::vector<Variation> cases_of(ast::ExprId parametrize, const ast::Function& test);
  Variation case_of(ast::ExprId value, const std::vector<std::string>& names);
  std::vector<ast::ExprId> items_of(ast::ExprId list);
  std::string text_of(ast::ExprId id);
  bool truth_of(ast::ExprId id);
  void refuse(ast::ExprId id, std::string message, std::string hint = {});

  const modules::Module& module_;
  const ast::Module& syntax_;
  const SourceMap& sources_;
  const CollectOptions& options_;
  Diagnostics& diagnostics_;
  const std::set<std::string>* registered_ = nullptr;
};

}  // namespace incan::driver::testing
