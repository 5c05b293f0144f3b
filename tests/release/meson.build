foreach name : ['install', 'layout', 'manual', 'settings', 'translations']
  test('release-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test,
  )
endforeach
