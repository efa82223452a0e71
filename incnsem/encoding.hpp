#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "incnsem/bytecode.hpp"

// A module as bytes. docs/bytecode.md gives the layout.
namespace incan::incnsem {

/// Of a verified module. Source paths lose the directories that they all share, so that equal programs give equal
/// bytes wherever they lie.
std::string encode(const Module& module);

struct DecodeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes any bytes, and throws DecodeError unless they spell a module. The result still has to be verified.
Module decode(std::string_view bytes);

}  // namespace incan::incnsem
