subdir('common')
subdir('gprofng')
subdir('hpctoolkit')
subdir('strata')

readers_deps = [symbols_dep, format_dep, archive_dep, xml_dep]

readers_dep = declare_dependency(
  link_with: static_library('strata-readers',
    files('group.c', 'load.c', 'repeats.c', 'unpack.c'),
    common_reader_sources,
    gprofng_sources,
    hpctoolkit_sources,
    recording_reader_sources,
    dependencies: readers_deps,
  ),
  dependencies: readers_deps,
)
