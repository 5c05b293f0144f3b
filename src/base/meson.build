base_deps = [glib_dep, math_dep]

base_dep = declare_dependency(
  link_with: static_library('strata-base',
    files(
      'choice.c',
      'error.c',
      'input.c',
      'interner.c',
      'lazy-table.c',
      'lazy-value.c',
      'memory.c',
      'parallel.c',
      'range-history.c',
      'sort.c',
      'text-order.c',
      'text.c',
      'translations.c',
      'units.c',
    ),
    include_directories: includes,
    dependencies: base_deps,
  ),
  include_directories: includes,
  dependencies: base_deps,
)
