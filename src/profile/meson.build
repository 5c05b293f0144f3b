profile_deps = [glib_dep, math_dep]

profile_dep = declare_dependency(
  link_with: static_library('strata-profile',
    files(
      'choice.c',
      'chunk.c',
      'error.c',
      'events.c',
      'input.c',
      'interner.c',
      'kinds.c',
      'memory.c',
      'metric.c',
      'parallel.c',
      'profile.c',
      'sort.c',
      'text.c',
      'translations.c',
      'warnings.c',
    ),
    include_directories: includes,
    dependencies: profile_deps,
  ),
  include_directories: includes,
  dependencies: profile_deps,
)
