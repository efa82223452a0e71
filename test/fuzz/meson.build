# Each target, with what it links.
fuzz_targets = {
  'body_ir': driver_dep,
  'evidence': driver_dep,
  'manifest': driver_dep,
  'package': vm_dep,
  'receipt': vm_dep,
  'source': driver_dep,
}
# Only the build that `./dev fuzz` configures links libFuzzer. Any other compiles the targets as it does the tests.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
fuzz_options = fuzzing ? [] : ['optimization=0']

fuzz_harness = static_library('fuzz_harness', 'harness.cpp', dependencies: vm_dep, override_options: fuzz_options)
fuzz_mutations = static_library(
  'fuzz_mutations',
  'code_mutations.cpp',
  'mutations.cpp',
  dependencies: vm_dep,
  override_options: fuzz_options,
)
libfuzzer_entry = static_library('libfuzzer_entry', 'libfuzzer.cpp', dependencies: vm_dep, build_by_default: false)

fuzz_libraries = []
foreach name, needs : fuzz_targets
  target = static_library('target_' + name, 'targets' / name + '.cpp', dependencies: needs, override_options: fuzz_options)
  fuzz_libraries += target
  if fuzzing
    executable(
      'fuzz_' + name,
      link_whole: [target, libfuzzer_entry],
      link_with: [fuzz_harness, fuzz_mutations],
      dependencies: needs,
      link_args: '-fsanitize=fuzzer',
    )
  endif
endforeach

test(
  'fuzz_regressions',
  executable(
    'fuzz_regressions',
    'regressions_test.cpp',
    cpp_args: '-DINCAN_REGRESSIONS="@0@"'.format(meson.current_source_dir() / 'regressions'),
    link_whole: fuzz_libraries,
    link_with: [doctest_main, fuzz_harness, fuzz_mutations],
    dependencies: [doctest_dep, driver_dep],
    override_options: ['optimization=0'],
  ),
  timeout: 300,
)
