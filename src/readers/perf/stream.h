/* Goes through the records in one file, unpacking those that are compressed. After damage it goes on with the next
 * bytes that look like records. */
#pragma once

#include "base/parallel.h"
#include "readers/perf/records.h"

/* Unpacked, a file may have this many records for each of its bytes, and this many bytes. */
#define PERF_MAX_RECORDS_PER_BYTE 2
#define PERF_MAX_EXPANSION 4096

typedef struct
{
  int fd;
  guint64 start;
  guint64 end;
} PerfDataFile;

/* Returns FALSE if the record makes no sense. It lasts only for the call. */
typedef gboolean (*PerfRecordFunc) (PerfRecord *record, gpointer data);

typedef struct
{
  gboolean is_swapped;
  StrataProgress *progress;
  GCancellable *cancellable;
  PerfRecordFunc func;
  gpointer data;

  /* These add up over all files. */
  guint64 n_records;
  guint64 n_garbled; /* records, or stretches between them */
  gboolean is_cut;
  gboolean is_past_limit;
} PerfScan;

void perf_scan_file (PerfScan *self, const PerfDataFile *file);
