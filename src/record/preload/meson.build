# These run inside other people's programs, which bring no sanitizer runtime. They rely on tail calls.
preload_options = ['b_sanitize=none', 'b_coverage=false', 'b_lto=false', 'optimization=2']
preload_arguments = ['-U_FORTIFY_SOURCE', '-fasynchronous-unwind-tables', '-fno-ipa-icf']

preload_core = static_library('strata-preload-core',
  files(
    'file-calls.c',
    'io.c',
    'life.c',
    'objects.c',
    'open-calls.c',
    'send.c',
    'stdio-calls.c',
    'threads.c',
    'ticks.c',
    'transfer-calls.c',
    'wait-calls.c',
    'walk.c',
    'wrap.c',
  ),
  c_args: cc.get_supported_arguments(preload_arguments),
  gnu_symbol_visibility: 'hidden',
  include_directories: includes,
  override_options: preload_options,
  pic: true,
)

# Only a recording of the heap replaces the allocator.
foreach name, sources : {'strata-record': [], 'strata-record-heap': files('heap-calls.c')}
  preload_libraries += shared_library(name, sources,
    c_args: cc.get_supported_arguments(preload_arguments),
    dependencies: [dependency('threads'), dependency('dl')],
    gnu_symbol_visibility: 'hidden',
    include_directories: includes,
    install: true,
    install_dir: preload_dir,
    link_args: ['-Wl,-z,now'],
    link_whole: preload_core,
    override_options: preload_options,
  )
endforeach
