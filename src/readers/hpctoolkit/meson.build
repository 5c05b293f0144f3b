hpctoolkit_sources = files()
