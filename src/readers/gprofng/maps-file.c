/* Reads map.xml into segments. */
#include "base/sort.h"
#include "readers/gprofng/maps-private.h"
#include "readers/gprofng/objects.h"

#include <glib/gi18n-lib.h>

#define MODE_READ_EXECUTE 5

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

/* @region is what is left of the one that began at @base. */
static void
add_gap (StrataMaps *self, Segment region, guint64 end, const char *region_name, guint64 base)
{
  g_autofree char *name = g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", region_name, region.address - base);

  if (region.address >= end)
    return;
  region.end = end;
  region.frame.function_start = region.address;
  region.frame.gprofng_name = strata_profile_intern_printf (
      self->experiment->profile, "<static>@0x%" G_GINT64_MODIFIER "x (%s)", region.address, region_name);
  add_segment (self, name_segment (self, region, name));
}

static void
add_region (StrataMaps *self, Segment region, const char *name)
{
  guint64 base = region.address;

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
      add_gap (self, region, function.address, name, base);
      function.mapped = region.mapped;
      add_segment (self, function);
      region.address = function.end;
    }
  add_gap (self, region, region.end, name, base);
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
  /* Only these two kinds have an address, so another with one is garbled. */
  if (!strata_element_is (element, "kind", "map"))
    return strata_element_is (element, "kind", "unmap") ? is_complete : strata_element_get (element, "vaddr") == NULL;
  if (!is_complete || !strata_element_get_number (element, "size", &size))
    return FALSE;

  Segment segment = { address, (guint64) address + (guint64) size, .mapped = time, .unmapped = NEVER };
  if (strata_element_is (element, "object", "segment"))
    return read_file_segment (self, element, segment);
  if (strata_element_is (element, "object", "function") && name != NULL)
    add_region (self, segment, name);
  else if (strata_element_is (element, "object", "dynfunc") && function != NULL)
    {
      segment = name_segment (self, segment, function);
      g_array_append_val (self->functions, segment);
    }
  else if (!strata_element_get_number (element, "methodId", &method))
    return FALSE;
  else if (self->java != NULL)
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
  /* Only gprofng pads it to whole blocks. strata record notes its size instead. */
  self->is_damaged = experiment->extras == NULL && damage.size % experiment->log->block_size != 0;
  if (experiment->program != STRATA_NONE)
    strata_profile_get_object (experiment->profile, experiment->program)->is_program = TRUE;
  strata_interner_clear (&self->stubs);
  index_segments (self);
  return self;
}
