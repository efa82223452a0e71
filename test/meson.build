subdir('unit')
subdir('fuzz')

test_python = find_program('python3')
test_environment = {'INCAN': incan.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}

test('layering', test_python, args: files('tools/layering.py'))
test('language', test_python, args: [files('tools/language_cases.py'), '--incan', incan], timeout: 1200)
test('benchmarks', test_python, args: [files('bench/compare.py'), '--incan', incan, '--peers=', '--runs=1'], timeout: 1200)
test('language_baked', test_python, args: [files('tools/language_cases.py'), '--baked', '--incan', incan], timeout: 1200)
foreach name, script : {'native': 'native_cases.py', 'parity': 'shadow_evidence.py'}
  test(name, test_python, args: [files('tools' / script), '--incan', incan], env: test_environment, timeout: 1200)
endforeach
test(
  'generated',
  test_python,
  args: [files('generated/differential.py'), '--incan', incan, '--seed=50', '--output', meson.current_build_dir()],
  env: test_environment,
  timeout: 1200,
)
fault_shim = shared_module(
  'fault_shim',
  'cli/fault_shim.cpp',
  cpp_args: '-U_FORTIFY_SOURCE',
  dependencies: dependency('dl'),
  override_options: ['b_sanitize=none'],
)
foreach folder : ['cli', 'tools']
  test(
    folder,
    test_python,
    args: [files('tools/python_tests.py'), meson.current_source_dir() / folder],
    env: test_environment + {'INCAN_FAULT_SHIM': fault_shim.full_path()},
    depends: [incan, fault_shim],
    timeout: 600,
  )
endforeach

subdir('embedding')
