unit_suites += {
  'syntax': {
    'sources': files(
      'declarations_test.cpp',
      'diagnostics_test.cpp',
      'errors_test.cpp',
      'expressions_test.cpp',
      'modules_test.cpp',
      'source_forms_test.cpp',
    ),
    'dependencies': compiler_dep,
  },
}
