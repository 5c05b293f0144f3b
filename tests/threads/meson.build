threads_env = test_env
threads_env.append('PYTHONPATH', meson.current_source_dir() / '../hpctoolkit')
threads_env.append('PYTHONPATH', meson.current_source_dir() / '../code')

ask_at_once = executable('ask-at-once', 'ask-at-once.c', dependencies: support_dep)

test('threads-at-once', python,
  args: [python_runner, files('test_at_once.py')],
  priority: long_priority,
  kwargs: python_test + {'depends': [strata_exe, ask_at_once], 'env': threads_env},
)

ask_while_downloading = executable('ask-while-downloading', 'ask-while-downloading.c', dependencies: support_dep)

test('threads-slow-server', python,
  args: [python_runner, files('test_slow_server.py')],
  kwargs: python_test + {'depends': ask_while_downloading, 'env': threads_env},
)

test('threads-lazy', executable('test-lazy', 'test-lazy.c', dependencies: support_dep), kwargs: c_test)
