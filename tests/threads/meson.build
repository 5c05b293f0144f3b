threads_env = test_env
threads_env.append('PYTHONPATH', meson.current_source_dir() / '../hpctoolkit')

ask_at_once = executable('ask-at-once', 'ask-at-once.c', dependencies: support_dep)

test('threads-at-once', python,
  args: [python_runner, files('test_at_once.py')],
  priority: long_priority,
  kwargs: python_test + {'depends': [strata_exe, ask_at_once], 'env': threads_env},
)
