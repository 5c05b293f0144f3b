# These run inside other people's programs, which bring no sanitizer runtime. They rely on tail calls.
preload_options = ['b_sanitize=none', 'b_coverage=false', 'b_lto=false', 'b_lundef=false', 'optimization=2']
preload_arguments = cc.get_supported_arguments(
  '-U_FORTIFY_SOURCE',
  '-fasynchronous-unwind-tables',
  '-ffreestanding',
  '-fno-ipa-icf',
  '-fno-stack-protector',
  '-fno-unroll-loops',
  '-foptimize-sibling-calls',
)

preload_core = static_library('strata-preload-core',
  files(
    'calls.c',
    'descriptors.c',
    'exec-calls.c',
    'file-calls.c',
    'interruptions.c',
    'io.c',
    'life.c',
    'loader-calls.c',
    'lock-calls.c',
    'lock-words.c',
    'memory-locks.c',
    'objects.c',
    'open-calls.c',
    'openmp-calls.c',
    'openmp-runtime.c',
    'poll-calls.c',
    'runtimes.c',
    'send.c',
    'shared-memory.c',
    'state.c',
    'stdio-calls.c',
    'system.c',
    'system-calls.c',
    'threads.c',
    'transfer-calls.c',
    'wait-calls.c',
    'waits.c',
    'wakes.c',
    'walk.c',
    'wrap.c',
  ),
  c_args: preload_arguments,
  gnu_symbol_visibility: 'hidden',
  include_directories: includes,
  override_options: preload_options,
  pic: true,
)

# Linking with the C library would tie the symbols to this machine's versions of them. Before glibc 2.34, some were in
# the two libraries named here; musl takes both names for itself.
symbol_versions = meson.current_source_dir() / '../arch/versions.map'
preload_link_arguments = [
  '-nostdlib',
  '-Wl,-z,now',
  '-Wl,--version-script,' + symbol_versions,
  '-Wl,--no-as-needed,-l:libdl.so.2,-l:libpthread.so.0',
]
# Distributions turn these two on. Loaders before glibc 2.36 misread their relocations, and the program crashes.
foreach option : ['nopack-relative-relocs', 'nomark-plt']
  if cc.has_multi_link_arguments('-Wl,--fatal-warnings', '-Wl,-z,' + option)
    preload_link_arguments += '-Wl,-z,' + option
  endif
endforeach

# Only a recording of the heap replaces the allocator.
foreach name, sources : {'strata-record': [], 'strata-record-heap': files('heap-calls.c')}
  preload_libraries += shared_library(name, sources,
    c_args: preload_arguments,
    gnu_symbol_visibility: 'hidden',
    include_directories: includes,
    install: true,
    install_dir: preload_dir,
    link_args: preload_link_arguments,
    link_depends: symbol_versions,
    link_whole: preload_core,
    override_options: preload_options,
  )
endforeach
