symbols_deps = [profile_dep, elf_deps, capstone_dep, iberty_dep, json_dep, dependency('dl')]

symbols_dep = declare_dependency(
  link_with: static_library('strata-symbols',
    files(
      'archive-name.c',
      'binary.c',
      'debug-file.c',
      'debug-info.c',
      'demangle.c',
      'eh-frame.c',
      'functions.c',
      'imports.c',
      'instruction-class.c',
      'instructions.c',
      'remarks.c',
      'source-file.c',
      'types.c',
      'variables.c',
    ),
    dependencies: symbols_deps,
  ),
  dependencies: symbols_deps,
)
