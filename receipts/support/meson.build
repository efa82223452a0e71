support_sources = files(
  'format.cpp',
)
fmt_headers = dependency('fmt').partial_dependency(compile_args: true, includes: true)
support_dep = declare_dependency(
  link_with: static_library('support', support_sources, include_directories: root, dependencies: fmt_headers),
  include_directories: root,
  dependencies: fmt_headers,
)
