compiler_sources += files('diagnostic.cpp')
