gprofng_sources = files()
