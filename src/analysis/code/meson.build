code_sources = files(
  'names.c',
  'paths.c',
  'sites.c',
  'views.c',
)
