record_store_sources = files(
  'archive-folder.c',
  'archive.c',
  'free-space.c',
  'linked-files.c',
)
