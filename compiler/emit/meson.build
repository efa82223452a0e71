compiler_sources += files(
  'assembler.cpp',
  'emitter.cpp',
  'instruction_writer.cpp',
  'liveness.cpp',
  'module_tables.cpp',
  'operands.cpp',
  'ownership.cpp',
  'shared_exits.cpp',
)
