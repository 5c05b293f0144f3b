/* Exports every event that has a time as a line of CSV, a chunk at a time. */
#include "analysis/events/event-table.h"
#include "analysis/grouping/grouping.h"
#include "output/csv.h"
#include "output/event-walk.h"
#include "output/folded.h"

#include <glib/gi18n-lib.h>

#define N_CACHED_STACKS 4096
#define LONGEST_CACHED_STACK 4096

typedef struct
{
  guint32 stack;
  char *cell; /* ready to write */
} CachedStack;

typedef struct
{
  StrataQuery *query;
  FILE *stream;
  gboolean has_estimates;
  gboolean has_wakers;
  CachedStack stacks[N_CACHED_STACKS];
} Writer;

static void
write_text (const char *text, FILE *stream)
{
  fputc (',', stream);
  if (text != NULL)
    strata_csv_write_text (text, stream);
}

static void
write_number (gboolean known, gint64 value, FILE *stream)
{
  if (known)
    fprintf (stream, ",%" G_GINT64_FORMAT, value);
  else
    fputc (',', stream);
}

static void
write_stack (Writer *self, guint32 stack)
{
  CachedStack *cached = &self->stacks[stack % N_CACHED_STACKS];
  size_t size = 0;

  if (cached->cell == NULL || cached->stack != stack)
    {
      g_autoptr (GString) folded = g_string_new (NULL);

      g_clear_pointer (&cached->cell, free);
      strata_append_folded_stack (folded, self->query, stack);

      FILE *memory = folded->len <= LONGEST_CACHED_STACK ? open_memstream (&cached->cell, &size) : NULL;
      write_text (folded->str, memory != NULL ? memory : self->stream);
      if (memory == NULL)
        return;
      fclose (memory);
      cached->stack = stack;
    }
  fputs (cached->cell, self->stream);
}

/* Ids, unlike titles, are the same in any language. */
static const char *
get_category_id (const StrataEvent *event)
{
  guint category = event->fields[STRATA_FIELD_CATEGORY];
  const StrataCategory *term = strata_kind_get_category (event->kind, category);

  for (guint i = 0; event->kind == STRATA_KIND_COUNTER && i < event->profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (event->profile, i);

      if (metric->kind == event->kind && metric->first_category == category)
        return metric->id;
    }
  return term != NULL ? term->id : NULL;
}

static void
write_wait (const StrataEvent *event, FILE *stream)
{
  const gint64 *fields = event->fields;
  gboolean is_blocked = event->kind == STRATA_KIND_CLOCK && strata_activity_is_blocked (fields[STRATA_FIELD_CATEGORY]);
  StrataWaitReason reason =
      is_blocked ? strata_span_get_wait_reason (fields[STRATA_FIELD_CATEGORY], fields[STRATA_FIELD_REASON])
                 : fields[STRATA_FIELD_REASON];
  const StrataWait *wait = is_blocked || event->kind == STRATA_KIND_WAIT ? strata_event_get_wait (event) : NULL;
  const StrataThread *waker =
      wait != NULL && wait->waker != STRATA_NONE ? strata_profile_get_thread (event->profile, wait->waker) : NULL;

  write_text (is_blocked || event->kind == STRATA_KIND_WAIT ? strata_wait_reasons[reason].id : NULL, stream);
  write_number (waker != NULL, waker != NULL ? waker->tid : 0, stream);
}

static void
write_event (const StrataEvent *event, gpointer data)
{
  Writer *self = data;
  const gint64 *fields = event->fields;
  const StrataThread *thread = strata_profile_get_thread (event->profile, fields[STRATA_FIELD_THREAD]);
  FILE *stream = self->stream;

  fputs (strata_kinds[event->kind].id, stream);
  write_text (get_category_id (event), stream);
  write_text (strata_profile_get_string (event->profile, fields[STRATA_FIELD_CALL]), stream);
  write_number (TRUE, fields[STRATA_FIELD_TIME] - fields[STRATA_FIELD_DURATION], stream);
  write_number (TRUE, fields[STRATA_FIELD_TIME], stream);
  write_number (TRUE, fields[STRATA_FIELD_DURATION], stream);
  write_number ((event->known & STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT)) != 0, fields[STRATA_FIELD_AMOUNT], stream);
  write_number (TRUE, strata_profile_get_process (event->profile, event->process)->pid, stream);
  write_number (TRUE, thread->tid, stream);
  write_text (thread->label, stream);
  write_number ((event->known & STRATA_FIELD_BIT (STRATA_FIELD_CPU)) && fields[STRATA_FIELD_CPU] >= 0,
                fields[STRATA_FIELD_CPU], stream);
  write_text (strata_event_get_file (event), stream);
  write_number (fields[STRATA_FIELD_ERRNO] != 0, fields[STRATA_FIELD_ERRNO], stream);
  fputc (',', stream);
  if (fields[STRATA_FIELD_ADDRESS] != 0)
    fprintf (stream, "0x%" G_GINT64_MODIFIER "x", fields[STRATA_FIELD_ADDRESS]);
  write_stack (self, fields[STRATA_FIELD_STACK]);
  write_text (strata_event_get_thread_label (event), stream);
  write_text (strata_event_get_file_label (event), stream);
  if (self->has_estimates)
    write_number (event->kind == STRATA_KIND_CLOCK && (event->known & STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED)),
                  fields[STRATA_FIELD_ESTIMATED], stream);
  if (self->has_wakers)
    write_wait (event, stream);
  fputc ('\n', stream);
}

static gboolean
write_events (const StrataProfileExport *request, FILE *stream, GError **error)
{
  g_autofree Writer *self = g_new0 (Writer, 1);
  gboolean finished = TRUE;

  self->query = strata_profile_export_get_query (request);
  self->stream = stream;
  self->has_wakers = strata_profile_has_wakers (strata_query_get_profile (self->query));
  self->has_estimates =
      strata_profile_has_field (strata_query_get_profile (self->query), STRATA_CLOCK_KINDS, STRATA_FIELD_ESTIMATED);

  const StrataSettings *settings = strata_query_get_settings (self->query);
  fputs ("kind,category,call,start,end,duration,amount,pid,tid,thread,cpu,file,errno,address,stack,thread_label,file_"
         "label",
         stream);
  fprintf (stream, "%s%s\n", self->has_estimates ? ",estimated" : "", self->has_wakers ? ",reason,waker_tid" : "");
  for (guint kind = 0; kind < STRATA_N_KINDS && finished; kind++)
    if (strata_events_are_wanted (settings, kind))
      finished = strata_profile_export_walk_events (request, kind, stream, write_event, self, error);
  for (guint i = 0; i < N_CACHED_STACKS; i++)
    free (self->stacks[i].cell);
  return finished;
}

const StrataExportFormat strata_events_csv_format = { "events", N_ ("Events as CSV"), "csv", write_events,
                                                      .needs_times = TRUE };
