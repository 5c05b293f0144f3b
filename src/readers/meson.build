subdir('common')
subdir('folded')
subdir('gprofng')
subdir('hpctoolkit')
subdir('perf')
subdir('strata')

readers_deps = [symbols_dep, format_dep, archive_dep, xml_dep]

readers_dep = declare_dependency(
  link_with: static_library('strata-readers',
    files('foreign-formats.c', 'group.c', 'load.c', 'repeats.c'),
    common_reader_sources,
    folded_reader_sources,
    gprofng_sources,
    hpctoolkit_sources,
    perf_reader_sources,
    recording_reader_sources,
    dependencies: readers_deps,
  ),
  dependencies: readers_deps,
)
