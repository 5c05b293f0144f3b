/* What the tests of the views share. */
#pragma once

#include "analysis/details/details.h"
#include "support/profiles.h"

#define MS G_GINT64_CONSTANT (1000000)

#define ADD_EVENTS(profile, kind, ...)                                                                                 \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    const TestEvent added[] = { __VA_ARGS__ };                                                                         \
    test_profile_add_events (profile, STRATA_KIND_##kind, added, G_N_ELEMENTS (added));                                \
  }                                                                                                                    \
  G_STMT_END

/* An I/O call on the descriptor of file 0, 1 or 2 that ends at @end. */
#define IO_CALL(operation, file, end, duration, size, ...)                                                             \
  TEST_EVENT (F (CATEGORY) = STRATA_OPERATION_##operation, F (DESCRIPTOR) = file, F (TIME) = end,                      \
              F (DURATION) = duration, F (AMOUNT) = size, __VA_ARGS__)

/* A view of all of a profile, or of a range of it. */
StrataTable *view_of (StrataProfile *profile, const char *view);
StrataTable *view_of_range (StrataProfile *profile, const char *view, gint64 start, gint64 end);
/* A query with one setting changed. */
StrataQuery *query_with (StrataProfile *profile, StrataSetting setting, const char *value);
/* Asserts the names of all rows, in the table's own order and joined by "|". */
void assert_rows (const StrataTable *table, const char *expected);
/* NULL if there is no such detail. */
StrataTable *find_detail (const GPtrArray *details, const char *id);
/* A sample of the one process, with only user and system time measured. */
StrataSample *add_sample (StrataProfile *profile, gint64 start, gint64 end, gint64 user, gint64 system);
