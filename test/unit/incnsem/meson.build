bytecode_manual = declare_dependency(
  compile_args: '-DINCAN_BYTECODE_MANUAL="@0@"'.format(meson.project_source_root() / 'docs/bytecode.md'),
)
unit_suites += {
  'incnsem': {
    'sources': files('encoding_test.cpp', 'number_test.cpp', 'package_test.cpp', 'text_test.cpp', 'types_test.cpp', 'verifier_test.cpp'),
    'dependencies': [incnsem_dep, bytecode_manual],
  },
}
