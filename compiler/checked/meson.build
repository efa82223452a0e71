compiler_sources += files(
  'handles.cpp',
  'program.cpp',
  'traits.cpp',
  'types.cpp',
)
