unit_suites += {'check': {'sources': files('checker_test.cpp', 'inference_test.cpp'), 'dependencies': compiler_dep}}
