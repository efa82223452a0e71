unit_suites += {
  'vm': {
    'sources': files(
      'arithmetic_test.cpp',
      'execution_test.cpp',
      'limits_test.cpp',
      'untrusted_code_test.cpp',
      'unwinding_test.cpp',
      'values_test.cpp',
    ),
    'dependencies': [vm_dep, dependency('threads')],
  },
}
