app_sources += files(
  'annotations.c',
  'callers-page.c',
  'gutter.c',
  'listing-page.c',
  'listing-text.c',
  'listing-view.c',
  'opcodes-page.c',
  'pages.c',
)
