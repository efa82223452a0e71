unit_suites += {'rules': {'sources': files('capabilities_test.cpp', 'exhaustiveness_test.cpp'), 'dependencies': compiler_dep}}
