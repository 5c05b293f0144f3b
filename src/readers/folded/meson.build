folded_reader_sources = files('reader.c')
