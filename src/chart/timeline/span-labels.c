#include "chart/timeline/span-labels.h"

#include "analysis/events/event-text.h"
#include "analysis/waits/wait-names.h"
#include "chart/timeline/lane-events.h"
#include "profile/labels.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_SPAN_WIDTH 44
#define MIN_TRACK_HEIGHT 11
#define LABEL_HEIGHT 14
#define MARGIN 3

/* A call says more than the wait within it, so where they overlap, the kind that comes first here gets the label. */
static const StrataKind labelled_kinds[] = { STRATA_KIND_IO, STRATA_KIND_CLOCK, STRATA_KIND_WAIT };

typedef struct
{
  guint32 lane;
  guint rank; /* its index in labelled_kinds */
  StrataRange time;
  StrataEventId id;
} Span;

typedef struct
{
  const StrataLanes *lanes;
  StrataRange time;
  gint64 least_length;
  guint rank;
  GMutex lock;
  GArray *spans;
} Search;

/* @activity is NULL for a call. Among packed jobs, every driver that waits for its child would get a label. */
static gboolean
gets_label (const StrataLane *lane, const gint64 *activity)
{
  return lane->capacity == 1
         && (activity == NULL
             || (strata_activity_is_blocked (*activity)
                 && !(lane->type == STRATA_LANE_PACKED && strata_activities[*activity].is_idle)));
}

static void
find_spans (const StrataLaneBatch *self, gpointer data)
{
  Search *search = data;
  gboolean is_clock = self->batch->events->kind == STRATA_KIND_CLOCK;
  const gint64 *activities = is_clock ? strata_batch_get_field (self->batch, STRATA_FIELD_CATEGORY) : NULL;

  for (guint i = 0; i < self->batch->n_events; i++)
    {
      StrataRange time = { MAX (self->starts[i], search->time.start), MIN (self->ends[i], search->time.end) };

      if (time.end - time.start < search->least_length || self->lanes[i] == STRATA_NONE
          || !gets_label (strata_lanes_get (search->lanes, self->lanes[i]), is_clock ? &activities[i] : NULL))
        continue;

      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&search->lock);
      Span span = { self->lanes[i], search->rank, time,
                    STRATA_EVENT_ID (self->batch->chunk_index, self->batch->rows[i]) };

      g_array_append_val (search->spans, span);
    }
}

static int
compare_spans (gconstpointer a, gconstpointer b)
{
  const Span *first = a, *second = b;

  if (first->lane != second->lane)
    return first->lane < second->lane ? -1 : 1;
  if (first->rank != second->rank)
    return first->rank < second->rank ? -1 : 1;
  if (first->time.start != second->time.start)
    return first->time.start < second->time.start ? -1 : 1;
  return (first->id > second->id) - (first->id < second->id);
}

static char *
describe (const StrataLanes *lanes, const StrataEvent *event, GCancellable *cancellable)
{
  const char *file = strata_event_get_file_label (event);
  const StrataWait *wait = strata_event_get_wait (event);
  gint64 address = wait != NULL                      ? wait->address
                   : event->kind == STRATA_KIND_WAIT ? event->fields[STRATA_FIELD_ADDRESS]
                                                     : 0;
  StrataWaitNames names;
  char *object = NULL;

  if (file != NULL)
    return g_strjoin (" ", strata_event_get_title (event),
                      *file == '/' && !g_str_has_suffix (file, "/") ? strrchr (file, '/') + 1 : file, NULL);
  if (wait != NULL && wait->file != STRATA_NONE)
    return g_strdup (strata_file_get_label (strata_profile_get_file (event->profile, wait->file)));
  if (address != 0 && strata_wait_names_init (&names, lanes->query, cancellable, NULL))
    object = strata_wait_names_dup_object (&names, wait != NULL ? wait->reason : STRATA_AWAITS_MUTEX,
                                           event->fields[STRATA_FIELD_THREAD], address, STRATA_NONE,
                                           event->fields[STRATA_FIELD_TIME]);
  return object != NULL ? object
                        : g_strdup (wait != NULL && wait->reason != STRATA_AWAITS_UNKNOWN
                                        ? _ (strata_wait_reasons[wait->reason].title)
                                        : strata_event_get_title (event));
}

/* The label goes on the lane's first track, which is the highest. Returns FALSE if the user hid such events. */
static gboolean
draw_label (StrataScene *scene, const StrataLanes *lanes, const Span *span, GCancellable *cancellable)
{
  StrataKind kind = labelled_kinds[span->rank],
             top_kind = g_bit_nth_lsf (strata_lanes_get (lanes, span->lane)->kinds, -1);
  const StrataHit *track = strata_scene_find_hit (scene, STRATA_HIT_TRACK, STRATA_TRACK (span->lane, top_kind, FALSE));
  StrataEvent event = strata_event_read (strata_query_get_profile (lanes->query), lanes->events[kind], span->id);

  if (track == NULL || track->box.height < MIN_TRACK_HEIGHT
      || strata_scene_tint (scene,
                            strata_palette_get_category (scene->palette, kind, event.fields[STRATA_FIELD_CATEGORY]))
             == 0)
    return FALSE;

  StrataBox box = strata_box_inset (strata_scene_place_range (scene, track->box, span->time, 0), MARGIN,
                                    fmax (track->box.height - LABEL_HEIGHT, 0) / 2);
  g_autofree char *text = describe (lanes, &event, cancellable);
  g_autofree char *fitted = strata_font_fit (STRATA_FONT_SMALL, text, box.width - 2 * MARGIN, STRATA_SHORTEN_END);

  if (*fitted == '\0')
    return TRUE;
  /* A call can span several states, so the text brings its own background. */
  box.width = ceil (strata_font_measure (STRATA_FONT_SMALL, fitted)) + 2 * MARGIN;
  strata_scene_add_rounded (scene, box, strata_color_with_alpha (scene->palette->background, 0.72));
  strata_box_cut_left (&box, MARGIN);
  strata_scene_add_text (scene, box, fitted, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->text });
  return TRUE;
}

static gboolean
overlaps (const GArray *labelled, StrataRange time)
{
  for (guint i = 0; i < labelled->len; i++)
    if (g_array_index (labelled, StrataRange, i).start < time.end
        && g_array_index (labelled, StrataRange, i).end > time.start)
      return TRUE;
  return FALSE;
}

void
strata_span_labels_draw (StrataScene *scene, const StrataLanes *lanes, guint32 first_lane, guint32 n_lanes,
                         GCancellable *cancellable)
{
  if (lanes->function_kinds != 0 || lanes->field != STRATA_FIELD_THREAD)
    return;

  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_autoptr (GArray) labelled = g_array_new (FALSE, FALSE, sizeof (StrataRange));
  double ns_per_pixel = (double) (scene->time.end - scene->time.start) / MAX (scene->plot.width, 1);
  Search search = { lanes, scene->time, (gint64) ceil (MIN_SPAN_WIDTH * ns_per_pixel), .spans = spans };

  g_mutex_init (&search.lock);
  for (; search.rank < G_N_ELEMENTS (labelled_kinds); search.rank++)
    strata_lanes_scan_long (lanes, labelled_kinds[search.rank], first_lane, n_lanes, scene->time, search.least_length,
                            find_spans, &search, cancellable);
  g_mutex_clear (&search.lock);
  g_array_sort (spans, compare_spans);
  for (guint i = 0; i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);

      if (i > 0 && span[-1].lane != span->lane)
        g_array_set_size (labelled, 0);
      if (!overlaps (labelled, span->time) && draw_label (scene, lanes, span, cancellable))
        g_array_append_val (labelled, span->time);
    }
}
