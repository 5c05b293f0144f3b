preload_dir = get_option('libdir') / 'strata'

# Elsewhere, recordings have thread states alone.
has_preload = host_machine.cpu_family() == 'x86_64'
preload_libraries = []
if has_preload
  subdir('preload')
endif

# The library is found from the executable, so that an installation can be moved.
preload_from_bindir = run_command('realpath', '--canonicalize-missing', '--no-symlinks',
  '--relative-to', prefix / get_option('bindir'), prefix / preload_dir,
  check: true,
).stdout().strip()

subdir('arch')
subdir('store')

record_deps = [symbols_dep, format_dep, math_dep]

record_dep = declare_dependency(
  link_with: static_library('strata-recorder',
    files(
      'channel/ring.c',
      'closing-messages.c',
      'launch.c',
      'machine-facts.c',
      'recorder.c',
      'sources/call-repair.c',
      'sources/epoll-sets.c',
      'sources/file-names.c',
      'sources/messages.c',
      'sources/obstacles.c',
      'sources/perf-events.c',
      'sources/poll.c',
      'sources/skid.c',
      'sources/stops.c',
      'stand-in.c',
      'tracking/binary-traits.c',
      'tracking/code-files.c',
      'tracking/code-map.c',
      'tracking/launchers.c',
      'tracking/mapped-file.c',
      'tracking/name-map.c',
      'tracking/proc.c',
      'tracking/session.c',
      'tracking/thread-files.c',
      'tracking/unwinder.c',
    ),
    record_arch_sources,
    record_store_sources,
    c_args: [
      '-DSTRATA_HAS_PRELOAD=@0@'.format(has_preload.to_int()),
      '-DSTRATA_PRELOAD_FROM_BINDIR="@0@"'.format(preload_from_bindir),
    ],
    dependencies: record_deps,
  ),
  dependencies: record_deps,
)
