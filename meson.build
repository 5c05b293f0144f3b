project('strata', 'c',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.strata.Strata'

cc = meson.get_compiler('c')
i18n = import('i18n')
prefix = get_option('prefix')

glib_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
math_dep = cc.find_library('m')
elf_deps = [dependency('libelf', include_type: 'system'), dependency('libdw', include_type: 'system')]
archive_dep = dependency('libarchive', include_type: 'system')
capstone_dep = dependency('capstone', include_type: 'system')
# Red Hat's binutils-devel puts libiberty's headers in no folder of their own.
iberty_dep = cc.find_library('iberty', has_headers: cc.has_header('demangle.h') ? 'demangle.h' : 'libiberty/demangle.h')
json_dep = dependency('json-glib-1.0', include_type: 'system')
pangocairo_dep = dependency('pangocairo', include_type: 'system')
xml_dep = dependency('libxml-2.0', include_type: 'system')
zlib_dep = dependency('zlib', include_type: 'system')
zstd_dep = dependency('libzstd', version: '>= 1.4', include_type: 'system')

gui = get_option('gui')
gui_deps = [
  dependency('gtk4', version: '>= 4.8', required: gui, include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', required: gui, include_type: 'system'),
  dependency('gtksourceview-5', required: gui, include_type: 'system'),
]
build_gui = gui_deps[0].found() and gui_deps[1].found() and gui_deps[2].found()

config = configuration_data()
config.set_quoted('STRATA_APP_ID', app_id)
config.set_quoted('STRATA_VERSION', meson.project_version())
config.set_quoted('STRATA_DATADIR', prefix / get_option('datadir'))
config.set_quoted('STRATA_LIBDIR', prefix / get_option('libdir'))
config.set_quoted('STRATA_LOCALEDIR', prefix / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="strata"',
  '-DG_LOG_DOMAIN="strata"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-funroll-loops',
    '-ftree-vectorize', # at -O2, GCC leaves loops of unknown length alone
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')

subdir('data')
subdir('ui')
subdir('src')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
