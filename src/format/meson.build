format_deps = [profile_dep, zlib_dep, zstd_dep]

format_dep = declare_dependency(
  link_with: static_library('strata-format', files('block.c', 'obstacles.c'), dependencies: format_deps),
  dependencies: format_deps,
)
