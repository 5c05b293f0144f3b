# These tests write small HPCToolkit databases, whose values are known exactly.
sharing_env = test_env
sharing_env.append('PYTHONPATH', meson.current_source_dir() / '../hpctoolkit')

foreach name : ['arguments', 'check', 'event_list', 'exports', 'gprofng', 'html', 'saving']
  test('sharing-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    priority: name in ['event_list', 'saving'] ? long_priority : 0,
    kwargs: python_test + {'env': sharing_env},
  )
endforeach
