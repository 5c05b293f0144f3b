/* One event's fields, in words. */
#pragma once

#include "analysis/table/property-table.h"

typedef struct
{
  const StrataProfile *profile;
  StrataKind kind;
  StrataFields known; /* the fields that were recorded */
  guint32 process;
  gint64 fields[STRATA_N_FIELDS];
} StrataEvent;

StrataEvent strata_event_read (const StrataProfile *profile, const StrataEvents *events, StrataEventId id);
/* "fsync", "Allocation" or "User CPU". */
const char *strata_event_get_title (const StrataEvent *self);
/* NULL unless it is an I/O call. */
const char *strata_event_get_file (const StrataEvent *self);
const char *strata_event_get_file_label (const StrataEvent *self);
/* NULL if it has no thread. */
const char *strata_event_get_thread (const StrataEvent *self);
const char *strata_event_get_thread_label (const StrataEvent *self);
guint32 strata_event_get_stack (const StrataEvent *self, const StrataSettings *settings);
/* The wait that it is a part of, or for an I/O call the last one within it; else NULL. */
const StrataWait *strata_event_get_wait (const StrataEvent *self);
/* "write · journal · 4.00 KiB · 1.20 ms": for a title or a tooltip. Reads no symbols. */
char *strata_event_describe (const StrataProfile *profile, const StrataEvents *events, StrataEventId event);
void strata_event_add_properties (const StrataEvent *self, StrataPropertyTable *properties);
