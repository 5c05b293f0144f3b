record_store_sources = files(
  'archive-folder.c',
  'archive.c',
  'folder-name.c',
  'free-space.c',
  'linked-files.c',
  'wall-clock.c',
  'writer.c',
)
