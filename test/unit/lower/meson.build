pipeline_dep = declare_dependency(
  link_with: static_library(
    'test_pipeline',
    'pipeline.cpp',
    dependencies: [doctest_dep, compiler_dep, vm_dep],
    override_options: ['optimization=0'],
  ),
  dependencies: [compiler_dep, vm_dep],
)
unit_suites += {
  'lower': {
    'sources': files('control_test.cpp', 'copies_test.cpp', 'ir_test.cpp', 'order_test.cpp', 'places_test.cpp', 'tasks_test.cpp'),
    'dependencies': pipeline_dep,
  },
}
