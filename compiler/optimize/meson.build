compiler_sources += files('optimize.cpp')
