foreach name : host_machine.cpu_family() == 'x86_64' ? ['rules', 'walks'] : []
  test('unwind-' + name, executable('test-unwind-' + name, 'test-' + name + '.c', dependencies: record_dep),
    kwargs: c_test,
  )
endforeach
