embedding_test = executable(
  'embedding_test',
  'embedding_test.cpp',
  link_with: doctest_main,
  dependencies: [doctest_dep, embed_dep, dependency('threads')],
  override_options: ['optimization=0'],
)

example_compiler = cpp.cmd_array()
if get_option('b_sanitize') != 'none'
  example_compiler += '-fsanitize=' + get_option('b_sanitize')
endif

test(
  'embedding',
  test_python,
  args: [files('../tools/python_tests.py'), meson.current_source_dir()],
  env: test_environment + {'INCAN_BUILD': meson.project_build_root(), 'INCAN_CXX': ' '.join(example_compiler)},
  depends: [incan, embedding_test],
  timeout: 600,
)
