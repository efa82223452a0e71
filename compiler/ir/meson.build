compiler_sources += files('builder.cpp', 'printer.cpp', 'scalars.cpp', 'validator.cpp', 'walk.cpp')
