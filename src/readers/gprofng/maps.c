#include "readers/gprofng/maps.h"

#include "profile/sort.h"
#include "readers/gprofng/objects.h"

#include <glib/gi18n-lib.h>

#define MODE_READ_EXECUTE 5
#define NEVER G_MAXINT64

typedef struct
{
  guint64 address;
  guint64 end;
  guint64 reach; /* the highest end of this and all lower segments */
  gint64 mapped;
  gint64 unmapped;
  guint32 order;
  StrataFrame frame; /* at its first address */
} Segment;

struct _StrataMaps
{
  StrataExperiment *experiment;
  StrataJava *java;
  GArray *segments; /* by address, once they are read */
  GArray *epochs;   /* StrataSortEntry: the times of all changes */
  /* The frame of each address that was asked for, or STRATA_NONE if it varies. */
  StrataInterner addresses;
  GArray *frames;
  guint n_unresolved;
  gboolean is_damaged;

  /* While reading. */
  StrataInterner stubs;
  GHashTable *data_ends; /* of the files that are mapped for their data, by their addresses */
  GHashTable *live;      /* the index, plus one, of the file's segment that starts at an address */
  GArray *functions;     /* Segment: those of the next region without a file */
};

static void
add_segment (StrataMaps *self, Segment segment)
{
  segment.order = self->segments->len;
  g_array_append_val (self->segments, segment);
}

static void
add_data_file (StrataMaps *self, Segment segment, const char *name)
{
  StrataRegion region = { self->experiment->process,    STRATA_NONE, name, segment.mapped, segment.address,
                          segment.end - segment.address };

  g_array_append_val (self->experiment->profile->regions, region);
  g_hash_table_insert (self->data_ends, GSIZE_TO_POINTER (segment.address), GSIZE_TO_POINTER (segment.end));
}

static void
unmap (StrataMaps *self, guint64 address, gint64 time)
{
  guint64 data_end = GPOINTER_TO_SIZE (g_hash_table_lookup (self->data_ends, GSIZE_TO_POINTER (address)));
  guint live = GPOINTER_TO_UINT (g_hash_table_lookup (self->live, GSIZE_TO_POINTER (address)));

  if (live > 0)
    g_array_index (self->segments, Segment, live - 1).unmapped = time;
  if (data_end != 0)
    add_data_file (self, (Segment){ address, data_end, .mapped = time }, NULL);
  g_hash_table_remove (self->live, GSIZE_TO_POINTER (address));
  g_hash_table_remove (self->data_ends, GSIZE_TO_POINTER (address));
}

static void
consider_as_program (StrataExperiment *experiment, guint32 object)
{
  const char *name = strata_profile_get_object (experiment->profile, object)->name;

  if (experiment->program == STRATA_NONE && strstr (name, ".so.") == NULL && !g_str_has_suffix (name, ".so"))
    experiment->program = object;
}

static gboolean
read_file_segment (StrataMaps *self, const StrataElement *element, Segment segment)
{
  const char *name = strata_element_get (element, "name");
  gint64 modes, offset, page_size = 4096;

  if (name == NULL || !strata_element_get_number (element, "modes", &modes)
      || !strata_element_get_number (element, "foffset", &offset))
    return FALSE;
  if (*name == '\0' || g_str_has_prefix (name, "<Unresolvable"))
    return TRUE;
  if ((modes & MODE_READ_EXECUTE) != MODE_READ_EXECUTE)
    {
      add_data_file (self, segment, strata_profile_intern (self->experiment->profile, name));
      return TRUE;
    }
  strata_element_get_number (element, "pagesz", &page_size);
  segment.frame.offset = offset;
  segment.frame.object =
      strata_objects_add_file (self->experiment->recording->objects, name, offset, segment.end - segment.address,
                               CLAMP (page_size, 4096, 1 << 30), strata_element_get (element, "buildid"));
  consider_as_program (self->experiment, segment.frame.object);

  guint live = GPOINTER_TO_UINT (g_hash_table_lookup (self->live, GSIZE_TO_POINTER (segment.address)));
  const Segment *old = live > 0 ? &g_array_index (self->segments, Segment, live - 1) : NULL;
  if (old != NULL && old->end == segment.end && old->frame.object == segment.frame.object
      && old->frame.offset == segment.frame.offset)
    return TRUE;
  unmap (self, segment.address, segment.mapped);
  add_segment (self, segment);
  g_array_append_vals (self->experiment->profile->mappings,
                       &(StrataMapping){ self->experiment->process, segment.frame.object, segment.address,
                                         segment.end - segment.address, offset },
                       1);
  g_hash_table_insert (self->live, GSIZE_TO_POINTER (segment.address), GUINT_TO_POINTER (self->segments->len));
  return TRUE;
}

static Segment
name_segment (const StrataMaps *self, Segment segment, const char *name)
{
  /* strata record has only a few such areas, which are as distinct as libraries. */
  segment.frame.object = strata_objects_add_group (self->experiment->recording->objects,
                                                   self->experiment->extras != NULL ? name : "DYNAMIC_FUNCTIONS");
  segment.frame.function = strata_profile_intern (self->experiment->profile, name);
  return segment;
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  const Segment *first = a, *second = b;

  return (first->address > second->address) - (first->address < second->address);
}

static void
add_gap (StrataMaps *self, Segment region, guint64 end, const char *region_name)
{
  g_autofree char *name = g_strdup_printf ("<static>@0x%" G_GINT64_MODIFIER "x (%s)", region.address, region_name);

  region.end = end;
  if (region.address < region.end)
    add_segment (self, name_segment (self, region, name));
}

static void
add_region (StrataMaps *self, Segment region, const char *name)
{
  if (self->functions->len == 0)
    {
      guint n_stubs = self->stubs.len;

      /* The JVM reports some stubs twice, and gprofng keeps the first name. */
      if (strata_interner_add (&self->stubs, region.address, region.end) == n_stubs)
        add_segment (self, name_segment (self, region, name));
      return;
    }
  g_array_sort (self->functions, compare_addresses);
  for (guint i = 0; i < self->functions->len; i++)
    {
      Segment function = g_array_index (self->functions, Segment, i);

      if (function.address < region.address)
        continue;
      add_gap (self, region, function.address, name);
      function.mapped = region.mapped;
      add_segment (self, function);
      region.address = function.end;
    }
  add_gap (self, region, region.end, name);
  g_array_set_size (self->functions, 0);
}

static gboolean
read_element (const StrataElement *element, gpointer data)
{
  StrataMaps *self = data;
  const char *name = strata_element_get (element, "name");
  const char *function = strata_element_get (element, "funcname");
  gint64 address = 0, size = 0, time = 0, method = 0;
  gboolean is_complete = strata_element_get_number (element, "vaddr", &address)
                         && (strata_element_get_time (element, "tstamp", &time) || function != NULL);

  time += self->experiment->start;
  if (strata_element_is (element, "kind", "unmap") && is_complete)
    unmap (self, address, time);
  if (!strata_element_is (element, "kind", "map"))
    return is_complete || !strata_element_is (element, "kind", "unmap");
  if (!is_complete || !strata_element_get_number (element, "size", &size))
    return FALSE;

  Segment segment = { address, (guint64) address + (guint64) size, .mapped = time, .unmapped = NEVER };
  if (strata_element_is (element, "object", "segment"))
    return read_file_segment (self, element, segment);
  if (strata_element_is (element, "object", "function") && name != NULL)
    add_region (self, segment, name);
  if (strata_element_is (element, "object", "dynfunc") && function != NULL)
    {
      segment = name_segment (self, segment, function);
      g_array_append_val (self->functions, segment);
    }
  if (strata_element_get_number (element, "methodId", &method) && self->java != NULL)
    {
      segment.frame = strata_java_describe_compiled (self->java, method, address);
      add_segment (self, segment);
    }
  return TRUE;
}

static void
index_segments (StrataMaps *self)
{
  guint64 reach = 0;

  g_array_sort (self->segments, compare_addresses);
  for (guint i = 0; i < self->segments->len; i++)
    {
      Segment *segment = &g_array_index (self->segments, Segment, i);

      segment->reach = reach = MAX (reach, segment->end);
      g_array_append_vals (self->epochs, (StrataSortEntry[]){ { segment->mapped }, { segment->unmapped } }, 2);
    }
  strata_sort_entries ((StrataSortEntry *) self->epochs->data, self->epochs->len);
}

StrataMaps *
strata_maps_read (StrataExperiment *experiment, StrataJava *java)
{
  StrataMaps *self = g_new0 (StrataMaps, 1);
  g_autofree char *path = strata_experiment_dup_path (experiment, "map.xml");
  g_autoptr (GHashTable) live = self->live = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) data_ends = self->data_ends = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) functions = self->functions = g_array_new (FALSE, FALSE, sizeof (Segment));
  g_autoptr (GError) error = NULL;
  StrataElementDamage damage = { 0 };

  self->experiment = experiment;
  self->java = java;
  self->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  self->epochs = g_array_sized_new (FALSE, FALSE, sizeof (StrataSortEntry), 16);
  self->frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (!strata_elements_read (path, read_element, self, &damage, &error)
      || (damage.size == 0 && strata_experiment_is_closed (experiment)))
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-missing", "map.xml",
                            _ ("%s. Without it, no function has a name."),
                            error != NULL ? error->message : _ ("The file is empty"));
  strata_experiment_warn_of_elements (experiment, "map.xml", &damage);
  self->is_damaged = damage.size % experiment->log->block_size != 0;
  if (experiment->program != STRATA_NONE)
    strata_profile_get_object (experiment->profile, experiment->program)->is_program = TRUE;
  strata_interner_clear (&self->stubs);
  index_segments (self);
  return self;
}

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
