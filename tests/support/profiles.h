/* Profiles made by hand, for the tests of the engines. */
#pragma once

#include "analysis/table/order.h"
#include "analysis/table/view.h"

/* One run of 1 s, with one process of four threads (tids 101 to 104), one object, "app", and a descriptor for each
 * of the files "a", "b" and "c". */
StrataProfile *test_profile_new (void);
/* "main;walk;walk", outermost first. A frame may have a line, as in "main:12". */
guint32 test_profile_add_stack (StrataProfile *profile, const char *frames);

typedef struct
{
  gint64 fields[STRATA_N_FIELDS];
} TestEvent;

/* TEST_EVENT (F (TIME) = 5, F (AMOUNT) = 100) */
#define F(field) [STRATA_FIELD_##field]
#define TEST_EVENT(...) ((TestEvent){ { __VA_ARGS__ } })

/* Adds events as one or more chunks, and marks all the kind's metrics as recorded. */
void test_profile_add_events (StrataProfile *profile, StrataKind kind, const TestEvent *events, guint n_events);
/* A clock tick of thread 0 for each line, such as "main;walk 30". */
StrataProfile *test_profile_from_stacks (const char *lines);
/* @n_events each of clock, I/O, heap and wait events, on recursive stacks. The same seed gives the same profile. */
StrataProfile *test_profile_new_random (guint32 seed, guint n_events);

/* These assert that there is no error, and that the row and column exist. A NULL @row is the total. */
StrataQuery *test_query_new (StrataProfile *profile, const char *filter);
StrataTable *test_view_compute (StrataQuery *query, const char *view);
gint64 test_table_get (const StrataTable *table, const char *row, const char *column);
