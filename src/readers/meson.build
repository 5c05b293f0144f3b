subdir('common')
subdir('gprofng')
subdir('hpctoolkit')

readers_deps = [symbols_dep, archive_dep, xml_dep]

readers_dep = declare_dependency(
  link_with: static_library('strata-readers',
    files('group.c', 'load.c', 'repeats.c', 'unpack.c'),
    common_reader_sources,
    gprofng_sources,
    hpctoolkit_sources,
    dependencies: readers_deps,
  ),
  dependencies: readers_deps,
)
