/* What a recording by perf says about itself. A file has that before and after its records, and a stream that was
 * written to a pipe has it among them. */
#pragma once

#include "readers/perf/records.h"

typedef struct
{
  gboolean is_swapped;
  guint64 data_start;
  guint64 data_end;
  gboolean is_unfinished; /* perf was killed, or still runs */
  gboolean is_cut;
  gboolean is_garbled;
  gboolean has_more_files;  /* its folder has a file of records for each of perf's threads */
  gboolean has_only_totals; /* “perf stat record” wrote it */

  PerfEvents events;
  GHashTable *build_ids; /* by path, in hexadecimal */
  /* Each of these may be NULL or 0. */
  char *host;
  char *release;
  char *version;
  char *architecture;
  char *cpu;
  GStrv command;
  guint n_cpus;
  gint64 date;      /* ns since 1970... */
  gint64 date_time; /* ...at this time of the records */
} PerfHeader;

/* Whether the file starts like a recording by perf. */
gboolean perf_file_has_magic (const char *path);

void perf_header_init (PerfHeader *self);
void perf_header_clear (PerfHeader *self);
/* Fails, with just the cause as the message, if no record could be understood. */
gboolean perf_header_read (PerfHeader *self, int fd, guint64 size, GError **error);
/* For the types that perf itself writes. */
void perf_header_take_record (PerfHeader *self, const PerfRecord *record);
