#include "support/profiles.h"

#include "analysis/catalog.h"

#define RUN_LENGTH 1000000000
#define N_THREADS 4
#define N_FILES 3

StrataProfile *
test_profile_new (void)
{
  static const StrataCollector collector;
  StrataProfile *profile = strata_profile_new ();
  StrataRun run = { .name = "test.er", .path = "/nonexistent", .end = RUN_LENGTH };
  StrataProcess process = { .parent = STRATA_NONE,
                            .number = 1,
                            .pid = 101,
                            .name = "app",
                            .label = "app (101)",
                            .command = "./app",
                            .experiment = "test.er",
                            .end = RUN_LENGTH,
                            .collector = &collector };
  StrataObject object = { .name = "app", .recorded_path = "/nonexistent/app", .is_program = TRUE };

  g_array_append_val (profile->runs, run);
  g_array_append_val (profile->processes, process);
  g_array_append_val (profile->objects, object);
  for (guint i = 0; i < N_THREADS; i++)
    {
      StrataThread thread = { .number = i + 1, .tid = 101 + i, .end = RUN_LENGTH };

      thread.label = strata_profile_intern_printf (profile, "Thread %u (%u)", i + 1, 101 + i);
      g_array_append_val (profile->threads, thread);
    }
  for (guint i = 0; i < N_FILES; i++)
    {
      const char name[] = { (char) ('a' + i), '\0' };
      StrataDescriptor descriptor = {
        strata_profile_add_file (profile, name), 0, (gint32) i + 3, i + 10, 0, STRATA_NOT_RECORDED
      };

      g_array_append_val (profile->descriptors, descriptor);
    }
  return profile;
}

guint32
test_profile_add_stack (StrataProfile *profile, const char *frames)
{
  g_auto (GStrv) names = g_strsplit (frames, ";", -1);
  guint32 stack = STRATA_EMPTY_STACK;

  for (char **name = names; *name != NULL; name++)
    {
      char *colon = strrchr (*name, ':');
      StrataFrame frame = { 0 };

      if (colon != NULL && g_ascii_isdigit (colon[1]))
        {
          *colon = '\0';
          frame.offset = frame.line = g_ascii_strtoull (colon + 1, NULL, 10);
          frame.file = strata_profile_intern (profile, "app.c");
        }
      frame.function = strata_profile_intern (profile, *name);
      stack = strata_profile_add_stack (profile, stack, strata_profile_add_frame (profile, &frame));
    }
  return stack;
}

void
test_profile_add_events (StrataProfile *profile, StrataKind kind, const TestEvent *events, guint n_events)
{
  StrataFields all = STRATA_FIELD_BIT (STRATA_N_FIELDS) - 1;
  g_autoptr (StrataChunkBuilder) builder =
      strata_chunk_builder_new (strata_profile_ensure_events (profile, kind, all)->chunks, 0, all);

  for (guint i = 0; i < n_events; i++)
    {
      for (guint field = 0; field < STRATA_N_FIELDS; field++)
        strata_chunk_builder_set (builder, field, events[i].fields[field]);
      strata_chunk_builder_next (builder);
    }
  strata_chunk_builder_flush (builder);

  for (guint i = 0; i < profile->metrics->len; i++)
    if (strata_profile_get_metric (profile, i)->kind == kind)
      strata_profile_set_measured (profile, 0, i, TRUE);
}

StrataProfile *
test_profile_from_stacks (const char *lines)
{
  StrataProfile *profile = test_profile_new ();
  g_auto (GStrv) split = g_strsplit (lines, "\n", -1);
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (TestEvent));

  for (char **line = split; *line != NULL; line++)
    {
      char *space = strrchr (*line, ' ');

      if (space == NULL)
        continue;
      *space = '\0';

      TestEvent tick = TEST_EVENT (F (TIME) = ticks->len + 1, F (AMOUNT) = g_ascii_strtoll (space + 1, NULL, 10),
                                   F (STACK) = test_profile_add_stack (profile, *line));
      g_array_append_val (ticks, tick);
    }
  test_profile_add_events (profile, STRATA_KIND_CLOCK, (TestEvent *) ticks->data, ticks->len);
  return profile;
}

static guint32
add_random_stack (StrataProfile *profile, GRand *rand)
{
  g_autoptr (GString) frames = g_string_new ("main:1");

  for (int depth = g_rand_int_range (rand, 0, 6); depth > 0; depth--)
    {
      int function = g_rand_int_range (rand, 0, 5);

      g_string_append_printf (frames, ";f%d:%d", function, 10 * (function + 1) + g_rand_int_range (rand, 0, 2));
    }
  return g_rand_int_range (rand, 0, 50) > 0 ? test_profile_add_stack (profile, frames->str) : STRATA_EMPTY_STACK;
}

static TestEvent
random_event (StrataProfile *profile, StrataKind kind, GRand *rand)
{
  static const gint64 io_types[STRATA_N_OPERATIONS] = { 0, 1, 2, 3, 4, 4, 5 };
  TestEvent event = { 0 };
  gint64 *fields = event.fields;
  gint64 time = fields[STRATA_FIELD_TIME] = g_rand_int_range (rand, 1, RUN_LENGTH);
  gint64 duration = g_rand_int_range (rand, 1, 1 << g_rand_int_range (rand, 1, 28));
  gint64 size = g_rand_int_range (rand, 0, 1 << g_rand_int_range (rand, 1, 20));

  fields[STRATA_FIELD_THREAD] = g_rand_int_range (rand, 0, N_THREADS);
  fields[STRATA_FIELD_CPU] = g_rand_int_range (rand, 0, 2);
  fields[STRATA_FIELD_STACK] = add_random_stack (profile, rand);
  fields[STRATA_FIELD_DURATION] = kind != STRATA_KIND_HEAP ? MIN (duration, time) : 0;

  if (kind == STRATA_KIND_CLOCK)
    {
      fields[STRATA_FIELD_CATEGORY] = g_rand_int_range (rand, STRATA_ACTIVITY_USER, STRATA_N_ACTIVITIES);
      fields[STRATA_FIELD_TYPE] = strata_activities[fields[STRATA_FIELD_CATEGORY]].state;
    }
  else if (kind == STRATA_KIND_IO)
    {
      fields[STRATA_FIELD_CATEGORY] = g_rand_int_range (rand, 0, STRATA_N_OPERATIONS);
      fields[STRATA_FIELD_TYPE] = io_types[fields[STRATA_FIELD_CATEGORY]];
      fields[STRATA_FIELD_AMOUNT] = fields[STRATA_FIELD_CATEGORY] <= STRATA_OPERATION_WRITE ? size : 0;
      fields[STRATA_FIELD_DESCRIPTOR] = g_rand_int_range (rand, 0, N_FILES);
      fields[STRATA_FIELD_FD] = fields[STRATA_FIELD_DESCRIPTOR] + 3;
    }
  else if (kind == STRATA_KIND_HEAP)
    {
      gboolean leaked = g_rand_boolean (rand);

      fields[STRATA_FIELD_CATEGORY] = leaked ? STRATA_HEAP_LEAKED_BLOCK : STRATA_HEAP_FREED_BLOCK;
      fields[STRATA_FIELD_AMOUNT] = size + 1;
      fields[STRATA_FIELD_LEAKED] = leaked ? size + 1 : 0;
      fields[STRATA_FIELD_LIFETIME] = leaked ? RUN_LENGTH - time : MIN (duration, RUN_LENGTH - time);
      fields[STRATA_FIELD_ADDRESS] = time * 16;
    }
  else
    fields[STRATA_FIELD_ADDRESS] = 0x1000 * g_rand_int_range (rand, 1, 4);
  return event;
}

StrataProfile *
test_profile_new_random (guint32 seed, guint n_events)
{
  StrataProfile *profile = test_profile_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autofree TestEvent *events = g_new (TestEvent, n_events);

  for (StrataKind kind = STRATA_KIND_CLOCK; kind <= STRATA_KIND_WAIT; kind++)
    {
      for (guint i = 0; i < n_events; i++)
        events[i] = random_event (profile, kind, rand);
      test_profile_add_events (profile, kind, events, n_events);
    }
  return profile;
}

StrataQuery *
test_query_new (StrataProfile *profile, const char *filter)
{
  g_autoptr (GError) error = NULL;
  StrataQuery *query = strata_query_new (profile, filter, STRATA_ALL_TIME, NULL, NULL, &error);

  g_assert_no_error (error);
  return query;
}

StrataTable *
test_view_compute (StrataQuery *query, const char *view)
{
  g_autoptr (GError) error = NULL;
  const StrataView *found = strata_view_find (view, &error);

  g_assert_no_error (error);
  StrataTable *table = strata_view_compute (found, query, NULL, NULL, &error);
  g_assert_no_error (error);
  return table;
}

gint64
test_table_get (const StrataTable *table, const char *row, const char *column)
{
  const StrataColumn *found = strata_table_find_column_by_id (table, column);
  guint index = row != NULL ? strata_table_find_row (table, row) : STRATA_TOTAL_ROW;

  if (found == NULL || (row != NULL && index == G_MAXUINT))
    g_error ("The table “%s” has no cell in row “%s” and column “%s”", table->view != NULL ? table->view->id : "",
             row != NULL ? row : "", column);
  return strata_table_get_value (table, found, index);
}
