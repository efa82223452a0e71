incnsem_sources = files(
  'intrinsics.cpp',
  'number_rules.cpp',
  'number_text.cpp',
  'string_rules.cpp',
  'types.cpp',
)
incnsem_dep = declare_dependency(
  link_with: static_library('incnsem', incnsem_sources, dependencies: support_dep),
  dependencies: support_dep,
)
