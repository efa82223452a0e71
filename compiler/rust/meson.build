compiler_sources += files(
  'declarations.cpp',
  'emitter.cpp',
  'expressions.cpp',
  'functions.cpp',
  'loop_views.cpp',
  'operands.cpp',
  'prepare.cpp',
  'runtime.cpp',
  'text.cpp',
  'types.cpp',
)

# The runtime crate is embedded as source, and compiled by the user's rustc.
runtime_modules = files(
  'runtime/calls.rs',
  'runtime/cell.rs',
  'runtime/decimal.rs',
  'runtime/dict.rs',
  'runtime/digest.rs',
  'runtime/failure.rs',
  'runtime/generator.rs',
  'runtime/global.rs',
  'runtime/integer.rs',
  'runtime/intrinsics.rs',
  'runtime/intrinsics/cells.rs',
  'runtime/intrinsics/collections.rs',
  'runtime/intrinsics/effects.rs',
  'runtime/intrinsics/numbers.rs',
  'runtime/intrinsics/strings.rs',
  'runtime/lib.rs',
  'runtime/list.rs',
  'runtime/process.rs',
  'runtime/real.rs',
  'runtime/text.rs',
)
compiler_sources += custom_target(
  input: runtime_modules,
  output: 'embedded_runtime.cpp',
  command: [
    find_program('../stdlib/embed.py'),
    '@OUTPUT@',
    'compiler/rust/runtime.hpp',
    'rust::runtime_modules',
    meson.current_source_dir() / 'runtime',
    runtime_modules,
  ],
)
