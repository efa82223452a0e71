version_flag = '-DINCAN_VERSION="@0@"'.format(meson.project_version())
driver_sources = files(
  'driver/build.cpp',
  'driver/codegen.cpp',
  'driver/console.cpp',
  'driver/ctrl_c.cpp',
  'driver/evidence.cpp',
  'driver/executed_bodies.cpp',
  'driver/execution.cpp',
  'driver/interactive.cpp',
  'driver/large_stack.cpp',
  'driver/native/legacy.cpp',
  'driver/native/loaf.cpp',
  'driver/native/oven.cpp',
  'driver/native/process.cpp',
  'driver/native/shadow.cpp',
  'driver/native/shadow_call.cpp',
  'driver/native/shadow_values.cpp',
  'driver/native/store.cpp',
  'driver/packages/bake.cpp',
  'driver/packages/dependencies.cpp',
  'driver/packages/library_build.cpp',
  'driver/packages/package_run.cpp',
  'driver/packages/project_files.cpp',
  'driver/packages/publication.cpp',
  'driver/profile.cpp',
  'driver/report.cpp',
  'driver/scaffold.cpp',
  'driver/session.cpp',
  'driver/snippet.cpp',
  'driver/testing/collection.cpp',
  'driver/testing/harness.cpp',
  'driver/testing/markers.cpp',
  'driver/testing/reports.cpp',
  'driver/testing/runner.cpp',
  'driver/testing/selection.cpp',
  'driver/testing/test_machine.cpp',
  'driver/traceback.cpp',
)
driver_needs = [compiler_dep, vm_dep, receipts_dep, dependency('threads')]
driver_dep = declare_dependency(
  link_with: static_library('driver', driver_sources, cpp_args: version_flag, dependencies: driver_needs),
  compile_args: version_flag,
  dependencies: driver_needs,
)

# Static where the archives exist, so that commands that read no lines do not load them.
# Debian's libbsd.a, which libedit needs, calls libmd without saying so.
libedit_dep = [dependency('libedit', static: true), dependency('libmd', static: true, required: false)]

# A sanitizer has to see every block.
allocator = get_option('b_sanitize') == 'none' ? files('allocator.cpp') : []

incan = executable(
  'incan',
  'main.cpp',
  allocator,
  'commands/build.cpp',
  'commands/check.cpp',
  'commands/command_line.cpp',
  'commands/evidence.cpp',
  'commands/execution_flags.cpp',
  'commands/explain.cpp',
  'commands/inspect_backend_selection.cpp',
  'commands/inspect_bytecode.cpp',
  'commands/inspect_ir.cpp',
  'commands/inspect_oven.cpp',
  'commands/inspect_rust.cpp',
  'commands/oven_store.cpp',
  'commands/shadow.cpp',
  'commands/inspect_representation.cpp',
  'commands/oven_bake.cpp',
  'commands/vm_run.cpp',
  'commands/line_reader.cpp',
  'commands/new.cpp',
  'commands/reference.cpp',
  'commands/repl.cpp',
  'commands/run.cpp',
  'commands/test.cpp',
  dependencies: [driver_dep, dependency('boost', modules: 'program_options', static: true), libedit_dep],
  # Unused parts of the static libraries would still be relocated at each start.
  link_args: cpp.get_supported_link_arguments('-Wl,--gc-sections'),
  install: true,
)

if meson.can_run_host_binaries()
  custom_target(
    output: 'incan.1',
    command: [incan, 'manual'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  custom_target(
    output: 'incan.bash',
    command: [incan, 'completion'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endif
