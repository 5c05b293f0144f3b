foreach name : ['install', 'layout', 'manual', 'old_hosts', 'settings', 'translations']
  test('release-' + name.replace('_', '-'), python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test,
  )
endforeach
