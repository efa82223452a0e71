project(
  'incan',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'buildtype=release', 'optimization=2'],
)

cpp = meson.get_compiler('cpp')
# Designated initialisers leave fields at their defaults on purpose.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')
root = include_directories('.')

subdir('receipts')
subdir('incnsem')
subdir('compiler')
subdir('vm')
subdir('cli')
subdir('test')
