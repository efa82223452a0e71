compiler_sources += files(
  'aliases.cpp',
  'effects.cpp',
  'expressions.cpp',
  'frame.cpp',
  'loops.cpp',
  'lower.cpp',
  'moves.cpp',
  'nested_bodies.cpp',
  'operands.cpp',
  'patterns.cpp',
  'places.cpp',
  'tasks.cpp',
)
