if has_preload
  foreach name : ['maps', 'runtimes']
    test('generated-' + name, python,
      args: [python_runner, files('test_' + name + '.py')],
      kwargs: record_test,
    )
  endforeach
endif
