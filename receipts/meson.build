subdir('support')

simdjson_dep = dependency('simdjson')

receipts_sources = files(
  'evidence_log.cpp',
  'evidence_reader.cpp',
  'evidence_store.cpp',
  'operation_receipt.cpp',
  'oven_receipt.cpp',
  'receipt.cpp',
  'receipt_reader.cpp',
  'receipt_writer.cpp',
  'shadow.cpp',
)
receipts_dep = declare_dependency(
  link_with: static_library('receipts', receipts_sources, dependencies: [support_dep, simdjson_dep]),
  dependencies: support_dep,
)
