compiler_sources += files('builder.cpp', 'holders.cpp', 'printer.cpp', 'scalars.cpp', 'validator.cpp', 'walk.cpp')
