unit_suites += {
  'optimize': {
    'sources': files('calls_test.cpp', 'values_test.cpp'),
    'dependencies': pipeline_dep,
  },
}
