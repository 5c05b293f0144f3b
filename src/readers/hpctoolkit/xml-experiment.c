#include "readers/hpctoolkit/xml-experiment.h"

#include "readers/hpctoolkit/xml-metrics.h"
#include "readers/hpctoolkit/xml-tree.h"

#include <glib/gi18n-lib.h>

#define ROOT_ID 1
#define MOST_METRICS 16384

static void
start_document (HpcParse *self, HpcXml *xml, int unused)
{
  const char *version = self->database->version = hpc_parse_get_text (self, xml, "version", "2.0");
  guint32 major = version[0] - '0';
  GError *error = NULL;

  self->experiment->is_v3 = major == 3;
  if (major == 4)
    hpc_fail_development_format ("2021–22", &error);
  else if ((major != 2 && major != 3) || g_ascii_isdigit (version[1]))
    g_set_error (&error, STRATA_ERROR, STRATA_ERROR_VERSION,
                 _ ("experiment.xml has format version %s, but Strata reads versions 2 and 3 of it. Run a current "
                    "hpcprof on the measurements."),
                 version);
  if (error != NULL)
    hpc_xml_stop (xml, error);
}

static void
refuse_flat_profile (HpcParse *self, HpcXml *xml, int unused)
{
  hpc_xml_stop (xml, g_error_new_literal (STRATA_ERROR, STRATA_ERROR_VERSION,
                                          _ ("It is a flat profile from hpcprof-flat, which has no call paths. Measure "
                                             "with hpcrun, and then run hpcprof.")));
}

static void
start_header (HpcParse *self, HpcXml *xml, int unused)
{
  self->database->title = hpc_parse_get_text (self, xml, "n", NULL);
}

static void
start_v3_file (HpcParse *self, HpcXml *xml, int which)
{
  const char *name = hpc_xml_get (xml, "name");

  if (name == NULL || strchr (name, '/') != NULL)
    hpc_xml_fail (xml, _ ("it names a file outside the database"));
  else
    self->experiment->v3_paths[which] = hpc_database_get_path (self->database, name);
  self->experiment->is_v3 = TRUE;
}

static void
start_metric (HpcParse *self, HpcXml *xml, int unused)
{
  guint32 show = hpc_xml_get_number (xml, "show");
  HpcDeclaredMetric metric = { hpc_xml_get_number (xml, "i"), hpc_parse_get_text (self, xml, "n", ""),
                               hpc_parse_get_text (self, xml, "v", "raw"), hpc_parse_get_text (self, xml, "t", "nil"),
                               .hidden = show == 0 || show == 4 };

  if (self->metrics->len == MOST_METRICS)
    hpc_xml_stop (xml, g_error_new (STRATA_ERROR, STRATA_ERROR_LIMIT,
                                    _ ("It has more than %u metrics. Run hpcprof with “--metric sum”."), MOST_METRICS));
  g_array_append_val (self->metrics, metric);
}

/* A MetricFormula or an NV. */
static void
describe_metric (HpcParse *self, HpcXml *xml, int unused)
{
  if (self->metrics->len == 0 || self->has_metric_table)
    return;

  HpcDeclaredMetric *metric = &g_array_index (self->metrics, HpcDeclaredMetric, self->metrics->len - 1);
  metric->computed |= g_strcmp0 (hpc_xml_get (xml, "t"), "view") == 0;
  if (g_strcmp0 (hpc_xml_get (xml, "n"), "period") == 0)
    metric->period = hpc_xml_get_real (xml, "v");
}

static void
start_metric_db (HpcParse *self, HpcXml *xml, int unused)
{
  guint32 id = hpc_xml_get_number (xml, self->experiment->is_v3 ? "i" : "db-id");

  hpc_declare_thread_column (self->database, id, hpc_parse_get_text (self, xml, "n", ""));
}

static void
start_trace_db (HpcParse *self, HpcXml *xml, int unused)
{
  double ticks_per_second = hpc_xml_get_real (xml, "u");

  if (ticks_per_second >= 1)
    self->database->ns_per_tick = 1e9 / ticks_per_second;
  self->database->first_time = g_ascii_strtoull (hpc_parse_get_text (self, xml, "db-min-time", "0"), NULL, 10);
  self->database->last_time = g_ascii_strtoull (hpc_parse_get_text (self, xml, "db-max-time", "0"), NULL, 10);
}

static const HpcElement head_elements[] = {
  { "HPCToolkitExperiment", start_document },
  { "Header", start_header },
  { "SecFlatProfile", refuse_flat_profile },
  { "SummaryDBFile", start_v3_file, HPC_V3_SUMMARY },
  { "TraceDBFile", start_v3_file, HPC_V3_TRACE },
  { "PlotDBFile", start_v3_file, HPC_V3_PLOT },
  { "ThreadIDFile", start_v3_file, HPC_V3_THREADS },
  { "Metric", start_metric },
  { "MetricFormula", describe_metric },
  { "NV", describe_metric },
  { "MetricDB", start_metric_db },
  { "TraceDB", start_trace_db },
  { NULL },
};

static const HpcElement *
find_in (const HpcElement *element, const char *name)
{
  while (element->name != NULL && !g_str_equal (element->name, name))
    element++;
  return element;
}

static const HpcElement *
find_element (const HpcParse *self, const char *name)
{
  const HpcElement *element = find_in (self->open->len > 0 ? hpc_tree_elements : head_elements, name);

  return element->name != NULL || self->open->len > 0 ? element : find_in (hpc_table_elements, name);
}

static void
start_element (HpcXml *xml, const char *name, gpointer data)
{
  HpcParse *self = data;
  const HpcElement *element = find_element (self, name);

  if (self->database->version == NULL && element->start != start_document)
    hpc_xml_fail (xml, _ ("it is not an HPCToolkit experiment"));
  else if (element->start != NULL)
    element->start (self, xml, element->detail);
}

static void
end_element (HpcXml *xml, const char *name, gpointer data)
{
  HpcParse *self = data;
  const HpcElement *element = find_element (self, name);

  if (hpc_element_is_node (element))
    g_array_set_size (self->open, self->open->len - 1);
  else if (element->start == NULL && g_str_equal (name, "MetricTable") && !self->has_metric_table)
    {
      hpc_declare_metrics (self->database, self->metrics);
      self->has_metric_table = TRUE;
    }
}

gboolean
hpc_read_experiment (HpcDatabase *database, HpcExperiment *experiment, StrataLoad *load, GError **error)
{
  static const HpcXmlHandlers handlers = { start_element, end_element };
  const char *path = hpc_database_get_path (database, "experiment.xml");
  g_autoptr (GArray) metrics = g_array_new (FALSE, FALSE, sizeof (HpcDeclaredMetric));
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (HpcOpenNode));
  g_autoptr (GHashTable) objects = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) files = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) procedures = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) entry_points = g_hash_table_new (NULL, NULL);
  HpcParse self = { database, experiment, metrics, objects, files, procedures, entry_points, open };

  strata_interner_add (&database->context_ids, ROOT_ID, 0);
  database->trace_ids = g_hash_table_new (NULL, NULL);
  /* As in version 4, id 0 is the root, and means idle. */
  g_hash_table_insert (database->trace_ids, NULL, GUINT_TO_POINTER (HPC_ROOT_CONTEXT + 1));
  database->big_endian_traces = TRUE;
  database->ns_per_tick = 1000;
  /* The numbers have six digits. */
  database->precision = 5e-6;
  if (!hpc_xml_parse (path, &handlers, &self, load, error))
    return FALSE;
  return self.has_tree || hpc_fail_damaged (path, _ ("it has no calling context tree"), error);
}
