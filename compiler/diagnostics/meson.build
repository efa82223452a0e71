compiler_sources += files('catalog.cpp', 'diagnostic.cpp', 'render_json.cpp', 'render_text.cpp')
compiler_private_deps += utf8proc_dep
