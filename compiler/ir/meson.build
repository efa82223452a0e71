compiler_sources += files('builder.cpp', 'printer.cpp', 'validator.cpp', 'walk.cpp')
