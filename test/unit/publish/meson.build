unit_suites += {'publish': {'sources': files('publish_test.cpp'), 'dependencies': compiler_dep}}
