/* Finds the copies that perf keeps of binaries and of the kernel's symbols: in its cache of builds, and in the file
 * that “perf archive” puts beside a recording. */
#pragma once

#include "readers/perf/recording.h"

typedef struct
{
  const PerfRecording *recording;
  const char *unpacked; /* the archive's folder, or NULL */
  gboolean has_sought_archive;
} PerfBuildCache;

/* The path of a copy, or NULL. @kind is "elf", "debug", "vdso" or "kallsyms", and @path is what the recording calls the
 * original. */
char *perf_build_cache_find (PerfBuildCache *self, const char *path, const char *build_id, const char *kind);
