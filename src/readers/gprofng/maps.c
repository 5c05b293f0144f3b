/* Looks addresses up in the segments. */
#include "base/sort.h"
#include "readers/gprofng/maps-private.h"

#include <glib/gi18n-lib.h>

void
strata_maps_finish (StrataMaps *self)
{
  /* A few come from code that was made at run time, or from a failed unwind. */
  StrataSeverity severity =
      self->n_unresolved > self->addresses.len / 10 ? STRATA_SEVERITY_WARNING : STRATA_SEVERITY_NOTE;

  if (self->n_unresolved > 0 && self->segments->len > 0)
    strata_experiment_warn (self->experiment, self->is_damaged ? STRATA_SEVERITY_DAMAGE : severity, STRATA_ALL_KINDS,
                            "addresses-unknown", "map.xml",
                            _ ("Addresses in call stacks that lie in no recorded mapping, and show as <Unknown>: %u "
                               "of %u."),
                            self->n_unresolved, self->addresses.len);
  strata_interner_clear (&self->addresses);
  g_array_unref (self->frames);
  g_array_unref (self->epochs);
  g_array_unref (self->segments);
  g_free (self);
}

guint32
strata_maps_get_epoch (const StrataMaps *self, gint64 time)
{
  return strata_count_at_most ((const gint64 *) self->epochs->data, self->epochs->len, sizeof (StrataSortEntry), time);
}

/* The latest of those that are live. A mapping is logged a little after it happens, so failing that, the next. */
static gboolean
is_better (const Segment *segment, const Segment *best, gint64 time)
{
  if (segment->unmapped <= time || best == NULL)
    return segment->unmapped > time;
  if ((segment->mapped <= time) != (best->mapped <= time))
    return segment->mapped <= time;
  if (segment->mapped == best->mapped)
    return segment->order > best->order;
  return (segment->mapped > best->mapped) == (segment->mapped <= time);
}

static const Segment *
find_segment (const StrataMaps *self, guint64 address, gint64 time, gboolean *varies)
{
  const Segment *segments = (const Segment *) self->segments->data, *best = NULL;
  guint n_below = 0, n_matches = 0;

  for (guint n_open = self->segments->len; n_open > 0; n_open /= 2)
    if (segments[n_below + (n_open - 1) / 2].address <= address)
      n_below += (n_open + 1) / 2;
    else
      n_open--;
  for (guint i = n_below; i-- > 0 && segments[i].reach > address;)
    if (address < segments[i].end)
      {
        *varies |= n_matches++ > 0 || segments[i].unmapped != NEVER;
        best = is_better (&segments[i], best, time) ? &segments[i] : best;
      }
  return best;
}

guint32
strata_maps_get_frame (StrataMaps *self, guint64 address, gint64 time, gboolean *varies)
{
  StrataProfile *profile = self->experiment->profile;
  guint32 known = strata_interner_add (&self->addresses, address, 0);
  gboolean is_new = known == self->frames->len, this_varies = FALSE;

  if (!is_new && g_array_index (self->frames, guint32, known) != STRATA_NONE)
    return g_array_index (self->frames, guint32, known);

  const Segment *segment = find_segment (self, address, time, &this_varies);
  StrataFrame frame = { STRATA_NONE, .function = strata_profile_intern (profile, "<Unknown>") };
  if (segment != NULL)
    {
      frame = segment->frame;
      frame.offset += address - segment->address;
    }

  guint32 id = strata_profile_add_frame (profile, &frame);
  if (is_new)
    g_array_append_vals (self->frames, &(guint32){ this_varies ? STRATA_NONE : id }, 1);
  self->n_unresolved += is_new && segment == NULL && !this_varies;
  *varies |= this_varies;
  return id;
}
