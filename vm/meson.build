vm_sources = files()
vm_dep = declare_dependency(
  link_with: static_library('vm', vm_sources, dependencies: [incnsem_dep, receipts_dep]),
  dependencies: [incnsem_dep, receipts_dep],
)
