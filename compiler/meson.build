compiler_sources = []
compiler_private_deps = []
subdir('source')
subdir('diagnostics')
subdir('syntax')
subdir('stdlib')
subdir('modules')
subdir('checked')
subdir('check')
subdir('rules')
subdir('ir')
subdir('lower')
subdir('mono')
subdir('archive')
subdir('publish')
subdir('optimize')
subdir('emit')
subdir('rust')

compiler_dep = declare_dependency(
  link_with: static_library('compiler', compiler_sources, pic: false, dependencies: [incnsem_dep, compiler_private_deps]),
  dependencies: incnsem_dep,
)
