compiler_sources += files(
  'reader.cpp',
  'standard_paths.cpp',
  'validation.cpp',
  'writer.cpp',
)
