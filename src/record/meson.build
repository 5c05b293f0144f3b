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

record_deps = [symbols_dep]

record_dep = declare_dependency(
  link_with: static_library('strata-recorder',
    files(
      'archive.c',
      'blame.c',
      'code-file.c',
      'faults.c',
      'images.c',
      'inbox.c',
      'launch.c',
      'letters.c',
      'mappings.c',
      'mounts.c',
      'out-file.c',
      'output-name.c',
      'poll.c',
      'probe.c',
      'reasons.c',
      'recorder.c',
      'samples.c',
      'tasks.c',
      'timesheet.c',
      'writer.c',
    ),
    c_args: [
      '-DSTRATA_HAS_PRELOAD=@0@'.format(has_preload.to_int()),
      '-DSTRATA_PRELOAD_FROM_BINDIR="@0@"'.format(preload_from_bindir),
    ],
    dependencies: record_deps,
  ),
  dependencies: record_deps,
)
