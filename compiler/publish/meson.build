compiler_sources += files(
  'coverage.cpp',
  'namespaces.cpp',
  'publish.cpp',
  'surface.cpp',
)
