#include "mixed.h"

#define MS G_GINT64_CONSTANT (1000000)
#define TICK (10 * MS)
#define N_FILES 3
#define GET(mixed, field) ((mixed)->event.fields[STRATA_FIELD_##field])

static gint64
pick (GRand *rand, gint64 end)
{
  return g_rand_int_range (rand, 0, (gint32) end);
}

static StrataProcess *
get_process (const Mixed *self, guint32 index)
{
  return strata_profile_get_process (self->profile, index);
}

/* Each run also has a function of its own, so that some rows belong to it alone. */
static void
add_event (Mixed *self, GRand *rand, StrataKind kind, guint32 thread, TestEvent event)
{
  static const char *const paths[] = { "main:1", "main:2;walk:10", "main:2;walk:11;walk:10", "main:3;sort:20" };
  guint32 process = strata_profile_get_thread (self->profile, thread)->process;
  const char *path = paths[pick (rand, G_N_ELEMENTS (paths))];
  g_autofree char *frames = pick (rand, 3) > 0
                                ? g_strdup (path)
                                : g_strdup_printf ("%s;only_in_%u:%u", path, get_process (self, process)->run,
                                                   30 + get_process (self, process)->run);
  gboolean has_stack = pick (rand, 30) > 0;

  event.fields[STRATA_FIELD_THREAD] = thread;
  event.fields[STRATA_FIELD_CPU] = pick (rand, 2);
  event.fields[STRATA_FIELD_STACK] = has_stack ? test_profile_add_stack (self->profile, frames) : STRATA_EMPTY_STACK;
  g_array_append_vals (self->events, &(MixedEvent){ kind, process, event, has_stack && strstr (path, "walk") != NULL },
                       1);
}

/* Mostly brief, and now and then longer than a second. */
static gint64
pick_length (GRand *rand)
{
  return (1 + pick (rand, pick (rand, 25) > 0 ? 40 : 1300)) * MS;
}

static void
add_clock (Mixed *self, GRand *rand, guint32 thread)
{
  const StrataThread life = *strata_profile_get_thread (self->profile, thread);
  gboolean has_spans = get_process (self, life.process)->has_spans;

  for (gint64 start = life.start, end; start < life.end; start = end)
    {
      gint64 length = pick_length (rand), activity = STRATA_ACTIVITY_USER + pick (rand, STRATA_N_ACTIVITIES - 1);

      end = MIN (start + length, life.end);
      activity = activity == STRATA_ACTIVITY_TRAP ? STRATA_ACTIVITY_USER : activity;
      add_event (self, rand, STRATA_KIND_CLOCK, thread,
                 has_spans ? TEST_EVENT (F (TIME) = end, F (DURATION) = end - start, F (CATEGORY) = activity,
                                         F (ESTIMATED) = end / MS % 2)
                           : TEST_EVENT (F (TIME) = end, F (AMOUNT) = TICK));
    }
}

static void
add_call (Mixed *self, GRand *rand, StrataKind kind, guint32 thread)
{
  const StrataThread life = *strata_profile_get_thread (self->profile, thread);
  gint64 end = life.start + (1 + pick (rand, (life.end - life.start) / MS)) * MS, length = pick_length (rand) - MS;
  gint64 size = 1 + pick (rand, 1 << pick (rand, 16)), operation = pick (rand, STRATA_N_OPERATIONS),
         leaks = pick (rand, 2);

  length = MIN (length, end - life.start);
  if (kind == STRATA_KIND_IO)
    add_event (self, rand, kind, thread,
               TEST_EVENT (F (TIME) = end, F (DURATION) = length, F (CATEGORY) = operation,
                           F (AMOUNT) = operation <= STRATA_OPERATION_WRITE ? size : 0,
                           F (DESCRIPTOR) = (gint64) life.process * N_FILES + size % N_FILES));
  else if (kind == STRATA_KIND_HEAP)
    add_event (self, rand, kind, thread,
               TEST_EVENT (F (TIME) = end, F (CATEGORY) = leaks, F (AMOUNT) = size, F (LEAKED) = leaks * size,
                           F (LIFETIME) = leaks ? life.end - end : MIN (length, life.end - end), F (ADDRESS) = end));
  else
    add_event (self, rand, kind, thread,
               TEST_EVENT (F (TIME) = end, F (DURATION) = length, F (ADDRESS) = 0x1000 * (1 + size % 3)));
}

/* Where there are spans, the sums that a sample stores must not be used, so they are nonsense here. */
static void
add_samples (Mixed *self, GRand *rand, guint32 index)
{
  static const gint64 periods[] = { 2 * MS, 100 * MS, 100 * MS, 700 * MS };
  StrataProcess *process = get_process (self, index);
  gint64 period = periods[process->has_spans ? pick (rand, G_N_ELEMENTS (periods)) : 3];

  process->first_sample = self->profile->samples->len;
  for (gint64 start = process->start; start < process->end; start += period)
    {
      StrataSample sample = { index, ++process->n_samples, "", "", start, MIN (start + period, process->end) };

      for (guint state = 0; state < STRATA_N_STATES; state++)
        sample.states[state] =
            process->sampled_states >> state & 1 ? pick (rand, sample.end - start) : STRATA_NOT_RECORDED;
      g_array_append_val (self->profile->samples, sample);
    }
}

static void
add_collections (Mixed *self, GRand *rand, guint32 process)
{
  for (guint i = 0; i < 3; i++)
    {
      gint64 start = (400 * i + pick (rand, 200)) * MS;
      StrataSpan span = { STRATA_SPAN_GC, process, i + 1, NULL, start, start + (1 + pick (rand, 200)) * MS };

      g_array_append_val (self->profile->spans, span);
    }
}

static void
add_process (Mixed *self, GRand *rand, StrataProcess process, StrataKinds unmeasured)
{
  StrataProfile *profile = self->profile;
  guint32 index = profile->processes->len;

  process.number = index + 1;
  process.label = strata_profile_intern_printf (profile, "app %u", index);
  g_array_append_val (profile->processes, process);
  g_array_append_val (self->unmeasured, unmeasured);
  add_samples (self, rand, index);
  if (process.has_java)
    add_collections (self, rand, index);
  for (guint i = 0; i < N_FILES; i++)
    g_array_append_vals (profile->descriptors, &(StrataDescriptor){ i, index, (gint32) i + 3, index * N_FILES + i }, 1);
  for (guint i = 0, n_threads = 1 + pick (rand, 5); i < n_threads; i++)
    {
      guint32 thread = profile->threads->len;
      StrataThread life = { index, i + 1, process.pid + i, .start = process.start + i * 50 * MS, .end = process.end };

      life.label = strata_profile_intern_printf (profile, "Thread %u", thread);
      g_array_append_val (profile->threads, life);
      add_clock (self, rand, thread);
      for (StrataKind kind = STRATA_KIND_IO; kind <= STRATA_KIND_WAIT; kind++)
        for (guint n = 0; n < 30 && !(unmeasured & STRATA_KIND_BIT (kind)); n++)
          add_call (self, rand, kind, thread);
    }
}

static void
add_run (Mixed *self, GRand *rand, gboolean has_spans)
{
  static const StrataCollector collector;
  StrataProfile *profile = self->profile;
  StrataRun run = { strata_profile_intern_printf (profile, "%u.er", profile->runs->len), "/nonexistent",
                    .end = (1500 + pick (rand, 1500)) * MS };
  StrataKinds unmeasured = (pick (rand, 8) & pick (rand, 8)) << STRATA_KIND_IO;
  StrataProcess process = { profile->runs->len,
                            STRATA_NONE,
                            .pid = 100 * (gint64) profile->processes->len,
                            .name = "app",
                            .command = "app",
                            .end = run.end,
                            .sampled_states = has_spans ? STRATA_ALL_STATES & ~(1u << STRATA_STATE_TRAP) : 3,
                            .tick = has_spans ? 0 : TICK,
                            .collector = &collector,
                            .has_java = pick (rand, 3) == 0,
                            .has_spans = has_spans };

  g_array_append_val (profile->runs, run);
  add_process (self, rand, process, unmeasured);
  if (g_rand_boolean (rand))
    return;

  /* A child, in which the collector may not have run. */
  process.parent = profile->processes->len - 1;
  process.pid += 50;
  process.title = has_spans ? "app: <worker>" : NULL;
  process.start = 330 * MS;
  process.end -= 400 * MS;
  add_process (self, rand, process,
               g_rand_boolean (rand) ? unmeasured : STRATA_ALL_KINDS & ~STRATA_KIND_BIT (STRATA_KIND_CLOCK));
}

gboolean
mixed_measures (const Mixed *self, guint32 process, const StrataMetric *metric)
{
  if (metric->kind == STRATA_KIND_CLOCK)
    return get_process (self, process)->has_spans ? !g_str_equal (metric->id, "trap")
                                                  : g_str_equal (metric->id, "totalcpu");
  return !(g_array_index (self->unmeasured, StrataKinds, process) & STRATA_KIND_BIT (metric->kind));
}

/* Small chunks, so that some cross an edge and others do not. */
static void
store_events (Mixed *self, guint32 process, StrataKind kind)
{
  const StrataFields all = STRATA_FIELD_BIT (STRATA_N_FIELDS) - 1;
  g_autoptr (StrataChunkBuilder) builder =
      strata_chunk_builder_new (strata_profile_ensure_events (self->profile, kind, all)->chunks, process, all);

  for (guint i = 0; i < self->events->len; i++)
    {
      MixedEvent *event = &g_array_index (self->events, MixedEvent, i);

      if (event->process != process || event->kind != kind)
        continue;
      GET (event, EXPERT_STACK) = GET (event, MACHINE_STACK) = GET (event, STACK);
      for (guint field = 0; field < STRATA_N_FIELDS; field++)
        strata_chunk_builder_set (builder, field, event->event.fields[field]);
      strata_chunk_builder_next (builder);
      if (process % 2 == 1 && i % 3 == 0)
        strata_chunk_builder_flush (builder);
    }
  strata_chunk_builder_flush (builder);
}

Mixed *
mixed_new (guint32 seed, gboolean only_spans)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  Mixed *self = g_new (Mixed, 1);
  StrataProfile *profile = strata_profile_new ();

  *self = (Mixed){ profile, g_array_new (FALSE, FALSE, sizeof (MixedEvent)),
                   g_array_new (FALSE, FALSE, sizeof (StrataKinds)) };
  g_array_append_vals (profile->objects, &(StrataObject){ "app", "/nonexistent/app", .is_program = TRUE }, 1);
  for (guint i = 0; i < N_FILES; i++)
    strata_profile_add_file (profile, (char[]){ (char) ('a' + i), '\0' });
  strata_profile_get_file (profile, 1)->label = strata_profile_get_file (profile, 2)->label = "sh → cat";
  for (guint run = 0, n_runs = 1 + seed % 3; run < n_runs; run++)
    add_run (self, rand, only_spans || (run + seed / 3) % 2 == 1);
  for (guint32 process = 0; process < profile->processes->len; process++)
    {
      for (StrataKind kind = STRATA_KIND_CLOCK; kind <= STRATA_KIND_WAIT; kind++)
        if (!(g_array_index (self->unmeasured, StrataKinds, process) & STRATA_KIND_BIT (kind)))
          store_events (self, process, kind);
      for (guint i = 0; i < profile->metrics->len; i++)
        strata_profile_set_measured (profile, process, i,
                                     mixed_measures (self, process, strata_profile_get_metric (profile, i)));
    }
  return self;
}

void
mixed_free (Mixed *self)
{
  strata_profile_unref (self->profile);
  g_array_unref (self->events);
  g_array_unref (self->unmeasured);
  g_free (self);
}

enum
{
  BY_THREAD,
  BY_PROCESS,
  BY_SAMPLE,
  BY_SECOND,
  BY_COLLECTION,
  BY_LATENCY,
  BY_FUNCTION,
  BY_FILE,
  BY_LABEL,
  BY_ESTIMATE,
  N_TEST_TYPES
};

static char *
make_test (const Mixed *self, GRand *rand, MixedTest *test)
{
  const struct
  {
    const char *text;
    gint64 n_numbers;
  } types[] = {
    { "THREAD_INDEX == #", self->profile->threads->len },
    { "PROCESS_INDEX == #", self->profile->processes->len },
    { "SAMPLE_MAP % 3 == #", 3 },
    { "Seconds == #", 3 },
    { "GCEVENT_MAP == #", 3 },
    { "LATENCY > #ms", 60 },
    { "IN_FUNCTION('walk')", 1 },
    { "FILE == 'a'", 1 },
    { "FILE == 'sh → cat'", 1 },
    { "ESTIMATED == #", 2 },
  };
  guint type = pick (rand, N_TEST_TYPES);

  *test = (MixedTest){ type, pick (rand, types[type].n_numbers), pick (rand, 3) == 0 };

  g_autofree char *number = g_strdup_printf ("%d", (int) test->number);
  g_autoptr (GString) text = g_string_new (types[type].text);
  g_string_replace (text, "#", number, 1);
  return g_strdup_printf ("%s(%s)", test->negated ? "!" : "", text->str);
}

void
mixed_ask (const Mixed *self, GRand *rand, MixedQuestion *question)
{
  static const struct
  {
    StrataSetting setting;
    const char *value;
  } choices[] = { { STRATA_SETTING_HIDE_IDLE, "on" },
                  { STRATA_SETTING_FOLD, "sort" },
                  { STRATA_SETTING_INDEX, "Seconds * 10 + GCEVENT_MAP" },
                  { STRATA_SETTING_LANES, "process" },
                  { STRATA_SETTING_EVENT_KIND, "clock" },
                  { STRATA_SETTING_INVERT, "on" } };
  g_autoptr (StrataSettings) settings = strata_settings_new ();
  g_autoptr (GString) filter = g_string_new (NULL);
  gint64 start = pick (rand, 2000) * MS, length = (1 + pick (rand, 1500)) * MS;
  g_autoptr (GError) error = NULL;

  question->n_tests = pick (rand, MIXED_MAX_TESTS + 1);
  for (guint i = 0; i < question->n_tests; i++)
    {
      g_autofree char *test = make_test (self, rand, &question->tests[i]);

      g_string_append_printf (filter, "%s%s", i > 0 ? " && " : "", test);
    }
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    if (pick (rand, 3) == 0)
      {
        g_autoptr (StrataSettings) old = settings;

        settings = strata_settings_with (old, choices[i].setting, (const char *[]){ choices[i].value, NULL }, NULL);
      }
  question->hides_idle = strata_settings_get (settings, STRATA_SETTING_HIDE_IDLE) != 0;
  question->query = strata_query_new (self->profile, filter->str,
                                      pick (rand, 3) == 0 ? (StrataRange){ start, start + length } : STRATA_ALL_TIME,
                                      settings, NULL, &error);
  g_assert_no_error (error);
}

void
mixed_question_clear (MixedQuestion *question)
{
  g_clear_pointer (&question->query, strata_query_unref);
}

/* A sample and a collection include their end. */
static gint64
find_sample (const Mixed *self, guint32 index, gint64 moment)
{
  const StrataSample *first = strata_profile_get_sample (self->profile, get_process (self, index)->first_sample);

  return (moment - first->start - 1) / (first->end - first->start) + 1;
}

static gint64
find_collection (const Mixed *self, guint32 process, gint64 moment)
{
  for (guint i = 0; i < self->profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (self->profile, i);

      if (span->process == process && span->start < moment && moment <= span->end)
        return span->number;
    }
  return 0;
}

static gboolean
holds (const Mixed *self, const MixedTest *test, const MixedEvent *event, gint64 moment)
{
  switch (test->type)
    {
    case BY_THREAD:
      return GET (event, THREAD) == test->number;
    case BY_PROCESS:
      return event->process == test->number;
    case BY_SAMPLE:
      return find_sample (self, event->process, moment) % 3 == test->number;
    case BY_SECOND:
      return moment / (1000 * MS) == test->number;
    case BY_COLLECTION:
      return find_collection (self, event->process, moment) == test->number;
    case BY_LATENCY:
      return GET (event, DURATION) > test->number * MS;
    case BY_FUNCTION:
      return event->is_in_walk;
    case BY_LABEL:
      return event->kind == STRATA_KIND_IO && GET (event, DESCRIPTOR) % N_FILES != 0;
    case BY_ESTIMATE:
      return (event->kind == STRATA_KIND_CLOCK || event->kind == STRATA_KIND_WAIT)
             && GET (event, ESTIMATED) == test->number;
    default:
      return event->kind == STRATA_KIND_IO && GET (event, DESCRIPTOR) % N_FILES == 0;
    }
}

static gboolean
keeps (const Mixed *self, const MixedQuestion *question, const MixedEvent *event, gint64 moment)
{
  StrataRange range = strata_query_get_range (question->query);

  for (guint i = 0; i < question->n_tests; i++)
    if (holds (self, &question->tests[i], event, moment) == question->tests[i].negated)
      return FALSE;
  return moment >= range.start && moment < range.end
         && !(question->hides_idle && event->kind == STRATA_KIND_CLOCK
              && strata_activities[GET (event, CATEGORY)].is_idle);
}

gint64
mixed_sum (const Mixed *self, const MixedQuestion *question, const StrataMetric *metric)
{
  gboolean has_duration = metric->measure == STRATA_MEASURE_DURATION || metric->measure == STRATA_MEASURE_WEIGHT;
  gint64 sum = 0;

  for (guint i = 0; i < self->events->len; i++)
    {
      const MixedEvent *event = &g_array_index (self->events, MixedEvent, i);
      const gint64 at_end[STRATA_N_MEASURES] = { 1, 0, GET (event, AMOUNT), GET (event, AMOUNT), GET (event, LEAKED) };

      if (event->kind != metric->kind || GET (event, CATEGORY) < metric->first_category
          || GET (event, CATEGORY) > metric->last_category || !mixed_measures (self, event->process, metric))
        continue;
      sum += keeps (self, question, event, GET (event, TIME)) ? at_end[metric->measure] : 0;
      for (gint64 ago = MS / 2; has_duration && ago < GET (event, DURATION); ago += MS)
        sum += keeps (self, question, event, GET (event, TIME) - ago) ? MS : 0;
    }
  return sum;
}
