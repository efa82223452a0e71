unit_suites += {
  'emit': {
    'sources': files('emitter_test.cpp', 'ownership_test.cpp', 'random_program_test.cpp'),
    'dependencies': compiler_dep,
  },
}
