compiler_sources += files(
  'program.cpp',
  'traits.cpp',
  'types.cpp',
)
