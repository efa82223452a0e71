unit_suites += {
  'receipts': {
    'sources': files('evidence_test.cpp', 'receipt_test.cpp', 'support_test.cpp'),
    'dependencies': receipts_dep,
  },
}
