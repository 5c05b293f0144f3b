#include "app/charts/event-job.h"

#include "analysis/waits/wait-names.h"
#include "chart/layout/chart.h"
#include "chart/scene/axis.h"

#include <glib/gi18n.h>

#define MAX_FRAMES 8
#define MAX_LINE_WIDTH 900

static void
search_free (gpointer data)
{
  StrataEventSearch *self = data;

  g_clear_pointer (&self->selection, strata_selection_unref);
  strata_chart_unref (self->chart);
  g_free (self->text);
  g_free (self);
}

static void
append_line (GString *text, const char *prefix, const char *line)
{
  g_autofree char *fitted = strata_font_fit (STRATA_FONT_BODY, line, MAX_LINE_WIDTH, STRATA_SHORTEN_MIDDLE);

  g_string_append (g_string_append (text, prefix), fitted);
}

static void
append_stack (GString *text, StrataQuery *query, guint32 stack)
{
  StrataPaths *paths = strata_query_get_paths (query);
  guint32 node = strata_paths_get_node (paths, stack);

  for (guint n = 0; node != STRATA_ROOT_NODE && n < MAX_FRAMES; node = strata_paths_get_parent (paths, node))
    if (strata_paths_is_call (paths, node))
      append_line (text, n++ == 0 ? "\n" : "\n← ",
                   strata_paths_get_function_name (paths, strata_paths_get_function (paths, node)));
  if (node != STRATA_ROOT_NODE)
    g_string_append (text, "\n← …");
}

static char *
describe (const StrataEventSearch *self)
{
  g_autofree char *range = strata_format_range (self->event.time);
  GString *text = g_string_new (NULL);

  append_line (text, "", self->selection->title);
  append_line (text, "\n", range);
  if (strata_events_get (self->event.events, self->event.id, STRATA_FIELD_ESTIMATED) != 0)
    append_line (text, "\n", _ ("Edges: estimated"));
  if (self->selection->wait != NULL && self->selection->wait->waker != STRATA_NONE)
    {
      StrataSites sites = strata_sites_for (self->chart->query, STRATA_WAIT_KINDS);
      g_autofree char *waker = strata_wait_dup_waker (&sites, self->selection->wait),
                      *line = g_strdup_printf (_ ("woken by %s"), waker);

      append_line (text, "\n", line);
    }
  append_stack (text, self->chart->query, self->event.stack);
  return g_string_free (text, FALSE);
}

static gpointer
find_event (gpointer input, GCancellable *cancellable, GError **error)
{
  StrataEventSearch *self = input;
  const StrataLanes *lanes = strata_chart_get_timeline (self->chart)->lanes;

  if (self->type == STRATA_EVENT_NEAR)
    self->event = strata_lanes_find_event (lanes, self->from.track, self->from.time.end, self->tolerance);
  else if (self->type == STRATA_EVENT_SAME)
    self->event = strata_lanes_locate (lanes, self->from.events, self->from.id);
  else
    self->event = strata_lanes_step (lanes, &self->from, self->type == STRATA_EVENT_NEXT);

  if (self->event.events != NULL)
    {
      if (strata_query_load_paths (self->chart->query, cancellable, error) == NULL)
        return NULL;
      self->selection = strata_selection_new_event (strata_query_get_profile (self->chart->query), self->event.events,
                                                    self->event.id);
      self->text = describe (self);
    }
  else if (self->type == STRATA_EVENT_NEAR)
    self->text =
        strata_chart_describe (self->chart, &(StrataHit){ .type = STRATA_HIT_TRACK, .index = self->from.track });
  return self;
}

StrataJob *
strata_event_job_new (StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { find_event, search_free };

  return strata_job_new (NULL, &work, done, owner);
}

void
strata_event_job_start (StrataJob *job, const StrataEventSearch *search)
{
  strata_chart_ref (search->chart);
  strata_job_start (job, g_memdup2 (search, sizeof *search));
}
