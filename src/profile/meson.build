profile_dep = declare_dependency(
  link_with: static_library('strata-profile',
    files(
      'chunk.c',
      'events.c',
      'heap-size.c',
      'kinds.c',
      'labels.c',
      'metric.c',
      'profile.c',
      'runtimes.c',
      'wait-calls.c',
      'waits.c',
      'warnings.c',
    ),
    dependencies: base_dep,
  ),
  dependencies: base_dep,
)
