/* Parsing the files of /proc that both the recorder and the preloaded library read. Uses no GLib. */
#pragma once

#include "record/protocol.h"

#include <stdlib.h>

static inline int64_t
strata_proc_value (const char *text, const char *label)
{
  const char *found = strstr (text, label);

  return found != NULL ? strtoll (found + strlen (label), NULL, 10) : 0;
}

static inline void
strata_proc_parse_io (const char *text, StrataCounters *counters)
{
  counters->read_bytes = strata_proc_value (text, "rchar:");
  counters->written_bytes = strata_proc_value (text, "wchar:");
  counters->input_blocks = strata_proc_value (text, "\nread_bytes:") / 512;
  counters->output_blocks = strata_proc_value (text, "\nwrite_bytes:") / 512;
}

static inline void
strata_proc_parse_schedstat (const char *text, StrataCounters *counters)
{
  char *rest;

  counters->cpu = strtoll (text, &rest, 10);
  counters->queued = strtoll (rest, NULL, 10);
}
