vm_sources = files(
  'evidence/answers.cpp',
  'evidence/package_facts.cpp',
  'evidence/replay.cpp',
  'evidence/witness.cpp',
  'interpreter/handlers.cpp',
  'interpreter/intrinsics.cpp',
  'interpreter/machine.cpp',
  'interpreter/meter.cpp',
  'interpreter/natives.cpp',
  'interpreter/pair_handlers.cpp',
  'interpreter/routine.cpp',
  'interpreter/unwinder.cpp',
  'library/digests.cpp',
  'library/json.cpp',
  'library/regexes.cpp',
  'providers/ambient.cpp',
  'providers/authority.cpp',
  'providers/calls.cpp',
  'providers/files.cpp',
  'providers/providers.cpp',
  'threader/assembler.cpp',
  'threader/calls.cpp',
  'threader/frame_plan.cpp',
  'threader/numbers.cpp',
  'threader/operands.cpp',
  'threader/threader.cpp',
  'threader/values.cpp',
  'values/cells.cpp',
  'values/dicts.cpp',
  'values/equality.cpp',
  'values/heap.cpp',
  'values/layout.cpp',
  'values/lists.cpp',
  'values/marshal.cpp',
  'values/store.cpp',
  'values/strings.cpp',
  'interruption.cpp',
  'live_program.cpp',
  'vm.cpp',
)

# A frame's words are read as whatever type the bytecode says, and each float operation must round on its own.
vm_args = ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno']
# Wide stores stall the word-sized loads that follow them, and checks on entry would tax every handler.
vm_args += cpp.get_supported_arguments('-fno-tree-vectorize', '-fno-slp-vectorize', '-fno-stack-protector', '-fcf-protection=none')
# It changes the heap's layout, so all that includes the VM's headers must agree on it.
vm_defines = get_option('b_sanitize') != 'none' ? ['-DINCAN_VM_SANITIZED'] : []
if get_option('b_sanitize') == 'none' and get_option('optimization') in ['2', '3'] and not get_option('b_coverage')
  vm_args += '-DINCAN_VM_TAIL_CALLS'
endif

re2_dep = dependency('re2', static: true, include_type: 'system')
xxhash_headers = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
vm_dependencies = [incnsem_dep, receipts_dep, cryptopp_dep, re2_dep, simdjson_dep, xxhash_headers]

vm_dep = declare_dependency(
  link_with: static_library('vm', vm_sources, cpp_args: vm_args + vm_defines, dependencies: vm_dependencies),
  compile_args: vm_defines,
  dependencies: [incnsem_dep, receipts_dep],
)

# What an embedder links. Being installed, it takes in the project's own libraries.
embed_library = static_library(
  'incan_vm',
  'embed/entry.cpp',
  'embed/package.cpp',
  cpp_args: '-DINCAN_VERSION="@0@"'.format(meson.project_version()),
  dependencies: vm_dep,
  install: true,
)
embed_dep = declare_dependency(link_with: embed_library, include_directories: '.')
install_headers('incan_vm.hpp')
import('pkgconfig').generate(embed_library, description: 'Runs baked Incan packages inside a C++20 program')
