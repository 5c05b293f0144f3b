foreach name : ['commands', 'conformance', 'peer']
  test('text-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test + {'timeout': 1200},
  )
endforeach
