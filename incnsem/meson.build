incnsem_sources = files(
  'decoder.cpp',
  'disassembler.cpp',
  'encoder.cpp',
  'index_set.cpp',
  'intrinsics.cpp',
  'number_rules.cpp',
  'number_text.cpp',
  'string_rules.cpp',
  'types.cpp',
  'verifier.cpp',
  'verify/flow.cpp',
  'verify/instruction.cpp',
  'verify/tables.cpp',
  'wire.cpp',
)
incnsem_dep = declare_dependency(
  link_with: static_library('incnsem', incnsem_sources, dependencies: support_dep),
  dependencies: support_dep,
)
