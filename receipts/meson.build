subdir('support')

receipts_sources = files()
receipts_dep = declare_dependency(
  link_with: static_library('receipts', receipts_sources, dependencies: support_dep),
  dependencies: support_dep,
)
