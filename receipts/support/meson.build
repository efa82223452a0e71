support_sources = files(
  'files.cpp',
  'format.cpp',
  'json_writer.cpp',
  'sha256.cpp',
  'unicode.cpp',
)
fmt_headers = dependency('fmt').partial_dependency(compile_args: true, includes: true)

# Each shared library adds to start-up time, so an archive is taken where the system has one.
cryptopp_dep = dependency('libcrypto++', 'libcryptopp', 'cryptopp', static: true)
utf8proc_dep = dependency('libutf8proc', static: true)

support_dep = declare_dependency(
  link_with: static_library(
    'support',
    support_sources,
    include_directories: root,
    dependencies: [fmt_headers, cryptopp_dep, utf8proc_dep],
  ),
  include_directories: root,
  dependencies: fmt_headers,
)
