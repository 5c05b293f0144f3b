# The system's interpreter, because it is the one that has pyatspi.
python = find_program('/usr/bin/python3', 'python3')

# A sanitizer ends a program with status 1 by default, which a test could take for a refusal by Strata.
# AddressSanitizer reads LSAN_OPTIONS too, and some tests replace ASAN_OPTIONS.
test_env = environment({
  'UBSAN_OPTIONS': 'exitcode=99:halt_on_error=1:print_stacktrace=1',
  # GIO leaks the modules that it finds installed, and no test needs one.
  'GIO_MODULE_DIR': meson.current_source_dir(),
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.project_source_root() / 'tests',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'exitcode=99:print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir(),
  'STRATA_BUILD_DIR': meson.project_build_root(),
})

annotations = shared_module('glib-annotations', 'glib-annotations.c',
  dependencies: glib_dep.partial_dependency(compile_args: true),
  override_options: 'b_sanitize=none',
)
if get_option('b_sanitize') == 'thread'
  test_env.set('LD_PRELOAD', annotations.full_path())
  test_env.set('TSAN_OPTIONS', 'suppressions=' + meson.current_source_dir() / 'races.supp')
endif

c_test = {'env': test_env, 'protocol': 'tap', 'timeout': 300}
python_test = c_test + {'depends': strata_exe, 'timeout': 600}

# Tests with a higher priority start first, so that no core waits for a long test at the end.
long_priority = 1
longest_priority = 2
# A test that runs alone comes before all, or a core would be idle until the tests before it had ended.
alone_priority = 3

# Runs a file of unittest cases, and reports them as TAP.
python_runner = files('run_tap.py')

support_deps = [readers_dep, output_dep, chart_dep]

support_dep = declare_dependency(
  link_with: static_library('test-support', 'profiles.c', include_directories: '..', dependencies: support_deps),
  include_directories: include_directories('..'),
  dependencies: support_deps,
)
