#include "readers/gprofng/map-file.h"

#include "readers/gprofng/binaries.h"

#include <glib/gi18n-lib.h>

#define MODE_READ_EXECUTE 5

typedef struct
{
  StrataExperiment *experiment;
  StrataJava *java;
  StrataAddressSpace *space;
  StrataInterner stubs; /* (address, end) of the regions that have no functions */
  GArray *functions;    /* StrataSegment: those of the next region without a file */
} Parser;

/* The program is the first object that is not named like a library. */
static void
consider_as_program (StrataExperiment *experiment, guint32 object)
{
  const char *name = strata_profile_get_object (experiment->profile, object)->name;

  if (experiment->program == STRATA_NONE && strstr (name, ".so.") == NULL && !g_str_has_suffix (name, ".so"))
    experiment->program = object;
}

static gboolean
read_file_segment (Parser *self, const StrataXmlElement *element, StrataSegment segment)
{
  const char *name = strata_xml_element_get (element, "name");
  gint64 modes, offset, page_size = 4096;

  if (name == NULL || !strata_xml_element_get_number (element, "modes", &modes)
      || !strata_xml_element_get_number (element, "foffset", &offset))
    return FALSE;
  if (*name == '\0' || g_str_has_prefix (name, "<Unresolvable"))
    return TRUE;
  if ((modes & MODE_READ_EXECUTE) != MODE_READ_EXECUTE)
    {
      strata_address_space_map_data (self->space, &segment, strata_profile_intern (self->experiment->profile, name));
      return TRUE;
    }
  strata_xml_element_get_number (element, "pagesz", &page_size);

  StrataMappedFile file = { name, strata_xml_element_get (element, "buildid"), offset, segment.end - segment.address,
                            CLAMP (page_size, 4096, 1 << 30) };
  segment.frame.offset = offset;
  segment.frame.object = strata_binaries_add (self->experiment->recording, &file);
  consider_as_program (self->experiment, segment.frame.object);
  strata_address_space_map_object (self->space, &segment);
  return TRUE;
}

static void
add_generated (Parser *self, StrataSegment segment)
{
  strata_address_space_map_generated (self->space, &segment);
}

static StrataSegment
name_segment (const Parser *self, StrataSegment segment, const char *name)
{
  /* strata record has only a few such regions, such as the vDSO, so each is an object of its own. */
  segment.frame.object =
      strata_objects_add_group (self->experiment->recording->objects,
                                strata_experiment_has_strata_events (self->experiment) ? name : "DYNAMIC_FUNCTIONS");
  segment.frame.function = strata_profile_intern (self->experiment->profile, name);
  return segment;
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  const StrataSegment *first = a, *second = b;

  return (first->address > second->address) - (first->address < second->address);
}

/* Adds the code from the start of @region to @end, which is in no function. @region is the rest of one that began at
 * @base. */
static void
add_gap (Parser *self, StrataSegment region, guint64 end, const char *region_name, guint64 base)
{
  g_autofree char *name = g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", region_name, region.address - base);

  if (region.address >= end)
    return;
  region.end = end;
  region.frame.function_start = region.address;
  region.frame.gprofng_name = strata_profile_intern_printf (
      self->experiment->profile, "<static>@0x%" G_GINT64_MODIFIER "x (%s)", region.address, region_name);
  add_generated (self, name_segment (self, region, name));
}

static void
add_region (Parser *self, StrataSegment region, const char *name)
{
  guint64 base = region.address;

  if (self->functions->len == 0)
    {
      guint n_stubs = self->stubs.len;

      /* The JVM reports some stubs twice, and gprofng keeps the first name. */
      if (strata_interner_add (&self->stubs, region.address, region.end) == n_stubs)
        add_generated (self, name_segment (self, region, name));
      return;
    }
  g_array_sort (self->functions, compare_addresses);
  for (guint i = 0; i < self->functions->len; i++)
    {
      StrataSegment function = g_array_index (self->functions, StrataSegment, i);

      if (function.address < region.address)
        continue;
      add_gap (self, region, function.address, name, base);
      function.mapped = region.mapped;
      add_generated (self, function);
      region.address = function.end;
    }
  add_gap (self, region, region.end, name, base);
  g_array_set_size (self->functions, 0);
}

static gboolean
read_element (const StrataXmlElement *element, gpointer data)
{
  Parser *self = data;
  const char *name = strata_xml_element_get (element, "name");
  const char *function = strata_xml_element_get (element, "funcname");
  gint64 address = 0, size = 0, time = 0, method = 0;
  gboolean is_complete = strata_xml_element_get_number (element, "vaddr", &address)
                         && (strata_xml_element_get_time (element, "tstamp", &time) || function != NULL);

  time += self->experiment->start;
  if (strata_xml_element_is (element, "kind", "unmap") && is_complete)
    strata_address_space_unmap (self->space, address, time);
  /* Only map and unmap elements have an address, so any other that has one is garbled. */
  if (!strata_xml_element_is (element, "kind", "map"))
    return strata_xml_element_is (element, "kind", "unmap") ? is_complete
                                                            : strata_xml_element_get (element, "vaddr") == NULL;
  if (!is_complete || !strata_xml_element_get_number (element, "size", &size))
    return FALSE;

  StrataSegment segment = { address, (guint64) address + (guint64) size, time };
  if (strata_xml_element_is (element, "object", "segment"))
    return read_file_segment (self, element, segment);
  if (strata_xml_element_is (element, "object", "function") && name != NULL)
    add_region (self, segment, name);
  else if (strata_xml_element_is (element, "object", "dynfunc") && function != NULL)
    {
      segment = name_segment (self, segment, function);
      g_array_append_val (self->functions, segment);
    }
  else if (!strata_xml_element_get_number (element, "methodId", &method))
    return FALSE;
  else if (self->java != NULL)
    {
      segment.frame = strata_java_describe_compiled (self->java, method, address);
      add_generated (self, segment);
    }
  return TRUE;
}

StrataAddressSpace *
strata_map_file_read (StrataExperiment *experiment, StrataJava *java, gboolean *is_cut)
{
  g_autofree char *path = strata_experiment_dup_path (experiment, "map.xml");
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (StrataSegment));
  Parser self = { experiment, java, strata_address_space_new (experiment->profile, experiment->process),
                  .functions = functions };
  g_autoptr (GError) error = NULL;
  StrataXmlDamage damage = { 0 };

  if (!strata_xml_elements_read (path, read_element, &self, &damage, &error)
      || (damage.size == 0 && strata_experiment_is_closed (experiment)))
    strata_experiment_warn (experiment, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-missing", "map.xml",
                            _ ("%s. Without it, no function has a name."),
                            error != NULL ? error->message : _ ("The file is empty"));
  strata_experiment_warn_of_xml_damage (experiment, "map.xml", &damage);
  /* gprofng pads the file to whole blocks, so another size means that it was cut. strata record notes its size
   * instead. */
  *is_cut = !strata_experiment_is_from_strata (experiment) && damage.size % experiment->log->block_size != 0;
  if (experiment->program != STRATA_NONE)
    strata_profile_get_object (experiment->profile, experiment->program)->is_program = TRUE;
  strata_interner_clear (&self.stubs);
  strata_address_space_index (self.space);
  return self.space;
}

void
strata_map_file_warn (const StrataExperiment *experiment, const StrataAddressSpace *space, gboolean is_cut)
{
  StrataAddressCounts counts = strata_address_space_get_counts (space);
  /* A few such addresses are normal: they come from code that was made at run time, or from a failed unwind. */
  StrataSeverity severity =
      counts.n_unresolved > counts.n_addresses / 10 ? STRATA_SEVERITY_WARNING : STRATA_SEVERITY_NOTE;

  if (counts.n_unresolved > 0 && counts.n_segments > 0)
    strata_experiment_warn (experiment, is_cut ? STRATA_SEVERITY_DAMAGE : severity, STRATA_ALL_KINDS,
                            "addresses-unknown", "map.xml",
                            _ ("Addresses in call stacks that lie in no recorded mapping, and show as <Unknown>: %u "
                               "of %u."),
                            counts.n_unresolved, counts.n_addresses);
}
