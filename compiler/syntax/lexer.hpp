#pragma once

#include <string_view>
#include <vector>

#include "compiler/syntax/file_errors.hpp"
#include "compiler/syntax/token.hpp"

namespace incan::syntax {

/// Every line ends with Newline, every Indent has its Dedent, and the last token is End. The values of literals are
/// left to the parser. Throws FileAbandoned.
std::vector<Token> tokenize(FileId file, std::string_view text, FileErrors& errors);

}  // namespace incan::syntax
