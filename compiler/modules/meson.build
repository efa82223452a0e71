compiler_sources += files('features.cpp', 'manifest.cpp', 'module_loader.cpp', 'test_declarations.cpp')
# Headers only: the package's flags would select its shared library.
compiler_private_deps += dependency('tomlplusplus').partial_dependency(includes: true)
