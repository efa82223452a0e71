unit_suites += {'mono': {'sources': files('monomorphize_test.cpp'), 'dependencies': compiler_dep}}
