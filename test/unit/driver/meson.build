unit_suites += {
  'driver': {'sources': files('build_test.cpp', 'shadow_test.cpp', 'traceback_test.cpp'), 'dependencies': driver_dep},
}
