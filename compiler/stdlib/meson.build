# `std.a.b` is a/b.incn. Every file listed here is embedded in the executable.
stdlib_modules = files(
)

compiler_sources += custom_target(
  input: stdlib_modules,
  output: 'embedded.cpp',
  command: [find_program('embed.py'), '@OUTPUT@', meson.current_source_dir(), stdlib_modules],
)
