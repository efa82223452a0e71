compiler_sources += files('source_map.cpp')
