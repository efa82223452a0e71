compiler_sources += files(
  'handles.cpp',
  'program.cpp',
  'stored_names.cpp',
  'traits.cpp',
  'types.cpp',
)
