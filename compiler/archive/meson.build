compiler_sources += files(
  'reader.cpp',
  'validation.cpp',
  'writer.cpp',
)
