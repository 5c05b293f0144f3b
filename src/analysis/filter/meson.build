filter_sources = files()
