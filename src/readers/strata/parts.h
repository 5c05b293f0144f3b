/* Reads one recording of format 2 into a run: all of the run, or one rank of a job. */
#pragma once

#include "readers/strata/recording.h"

/* What a part says of its clock and its host. Strings are interned, and may be NULL. */
typedef struct
{
  gint64 start; /* on its own clock */
  gint64 end;   /* as far as that can be told without reading its events */
  gint64 date;
  gint64 clock_offset; /* this and the next are as in the run's row */
  gint64 wall_offset;
  gint64 wall_drift; /* by how much that had changed at its end */
  gint64 wall_error;
  const char *host;
  const char *boot;
  gboolean is_growing;
  gboolean has_launcher; /* it has seen ranks start */
} StrataPartClock;

typedef struct
{
  const char *folder;
  const char *name;
  const char *whole; /* as in StrataRecordingReader, like the next */
  gint64 rank;
  gint64 delay; /* from the start of the run to its own */
  guint32 run;
  StrataObjects *objects;
} StrataRecordingPart;

/* Whether @folder has the files of a part, even damaged ones. */
gboolean strata_folder_is_part (const char *folder);
/* Sets is_growing even if it fails. */
gboolean strata_recording_part_read_clock (StrataLoad *load, const StrataRecordingPart *part, StrataPartClock *clock,
                                           GError **error);
gboolean strata_recording_part_read (StrataLoad *load, const StrataRecordingPart *part, GError **error);
