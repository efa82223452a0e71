compiler_sources += files()
