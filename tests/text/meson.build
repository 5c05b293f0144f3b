foreach name : ['commands', 'conformance', 'peer']
  test('text-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    priority: name == 'conformance' ? long_priority : 0,
    kwargs: python_test + {'timeout': 1200},
  )
endforeach
