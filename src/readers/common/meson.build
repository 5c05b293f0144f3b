common_reader_sources = files(
  'address-space.c',
  'objects.c',
  'reader.c',
)
