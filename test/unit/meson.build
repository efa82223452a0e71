# Debian describes doctest only to CMake, which the build should not need.
doctest_dep = cpp.has_header('doctest/doctest.h') ? declare_dependency() : dependency('doctest')
doctest_main = static_library('doctest_main', 'main.cpp', dependencies: doctest_dep, override_options: ['optimization=0'])

# Each folder adds {name: {'sources': ..., 'dependencies': ...}} and gets the executable unit_NAME.
unit_suites = {}
foreach folder : ['receipts', 'incnsem', 'syntax', 'check', 'rules', 'lower', 'mono', 'publish', 'optimize', 'emit', 'vm', 'driver']
  subdir(folder)
endforeach

foreach name, suite : unit_suites
  test(
    name,
    executable(
      'unit_' + name,
      suite['sources'],
      link_with: doctest_main,
      dependencies: [doctest_dep, suite['dependencies']],
      override_options: ['optimization=0'],
    ),
    suite: 'unit',
    timeout: 300,
  )
endforeach
