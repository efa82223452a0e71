version_flag = '-DINCAN_VERSION="@0@"'.format(meson.project_version())
driver_sources = files(
  'driver/build.cpp',
  'driver/codegen.cpp',
  'driver/console.cpp',
  'driver/evidence.cpp',
  'driver/executed_bodies.cpp',
  'driver/execution.cpp',
  'driver/large_stack.cpp',
  'driver/native/legacy.cpp',
  'driver/native/loaf.cpp',
  'driver/native/oven.cpp',
  'driver/native/process.cpp',
  'driver/native/shadow.cpp',
  'driver/native/shadow_call.cpp',
  'driver/native/shadow_values.cpp',
  'driver/native/store.cpp',
  'driver/report.cpp',
  'driver/session.cpp',
  'driver/snippet.cpp',
  'driver/traceback.cpp',
)
driver_needs = [compiler_dep, vm_dep, receipts_dep, dependency('threads')]
driver_dep = declare_dependency(
  link_with: static_library('driver', driver_sources, cpp_args: version_flag, dependencies: driver_needs),
  compile_args: version_flag,
  dependencies: driver_needs,
)

incan = executable(
  'incan',
  'main.cpp',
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
  'commands/run.cpp',
  dependencies: [driver_dep, dependency('boost', modules: 'program_options', static: true)],
  install: true,
)
