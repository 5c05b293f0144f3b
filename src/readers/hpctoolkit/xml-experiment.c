/* experiment.xml: the tables and the tree of versions 2 and 3, and in version 2 the values. */
#include "readers/hpctoolkit/versions.h"
#include "readers/hpctoolkit/xml-metrics.h"
#include "readers/hpctoolkit/xml-stream.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define ROOT_ID 1
#define FEATURE_ENTRY_POINT 4
#define MOST_METRICS 16384

typedef struct
{
  guint32 context;
  const char *file; /* that of its descendants which name none */
} OpenNode;

typedef struct
{
  HpcDatabase *database;
  HpcExperiment *experiment;
  GArray *metrics;     /* HpcDeclaredMetric */
  GHashTable *objects; /* these three: id → index + 1, or name */
  GHashTable *files;
  GHashTable *procedures;
  GHashTable *entry_points; /* the names of the procedures that stand for where a thread starts */
  GArray *open;             /* OpenNode, from the root down */
  gboolean has_metric_table;
  gboolean has_tree;
} Parse;

typedef struct
{
  const char *name;
  void (*start) (Parse *self, HpcXml *xml, int detail);
  int detail;
} Element;

static const char *
get_text (Parse *self, HpcXml *xml, const char *attribute, const char *fallback)
{
  const char *text = hpc_xml_get (xml, attribute);

  return strata_profile_intern (self->database->profile, text != NULL ? text : fallback);
}

static void
start_document (Parse *self, HpcXml *xml, int unused)
{
  const char *version = self->database->version = get_text (self, xml, "version", "2.0");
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
refuse_flat_profile (Parse *self, HpcXml *xml, int unused)
{
  hpc_xml_stop (xml, g_error_new_literal (STRATA_ERROR, STRATA_ERROR_VERSION,
                                          _ ("It is a flat profile from hpcprof-flat, which has no call paths. Measure "
                                             "with hpcrun, and then run hpcprof.")));
}

static void
start_header (Parse *self, HpcXml *xml, int unused)
{
  self->database->title = get_text (self, xml, "n", NULL);
}

static void
start_v3_file (Parse *self, HpcXml *xml, int which)
{
  const char *name = hpc_xml_get (xml, "name");

  if (name == NULL || strchr (name, '/') != NULL)
    hpc_xml_fail (xml, _ ("it names a file outside the database"));
  else
    self->experiment->v3_paths[which] = hpc_database_get_path (self->database, name);
  self->experiment->is_v3 = TRUE;
}

static void
start_metric (Parse *self, HpcXml *xml, int unused)
{
  guint32 show = hpc_xml_get_number (xml, "show");
  HpcDeclaredMetric metric = { hpc_xml_get_number (xml, "i"), get_text (self, xml, "n", ""),
                               get_text (self, xml, "v", "raw"), get_text (self, xml, "t", "nil"),
                               .hidden = show == 0 || show == 4 };

  if (self->metrics->len == MOST_METRICS)
    hpc_xml_stop (xml, g_error_new (STRATA_ERROR, STRATA_ERROR_LIMIT,
                                    _ ("It has more than %u metrics. Run hpcprof with “--metric sum”."), MOST_METRICS));
  g_array_append_val (self->metrics, metric);
}

/* A MetricFormula or an NV. */
static void
describe_metric (Parse *self, HpcXml *xml, int unused)
{
  if (self->metrics->len == 0 || self->has_metric_table)
    return;

  HpcDeclaredMetric *metric = &g_array_index (self->metrics, HpcDeclaredMetric, self->metrics->len - 1);
  metric->computed |= g_strcmp0 (hpc_xml_get (xml, "t"), "view") == 0;
  if (g_strcmp0 (hpc_xml_get (xml, "n"), "period") == 0)
    metric->period = hpc_xml_get_real (xml, "v");
}

static void
start_metric_db (Parse *self, HpcXml *xml, int unused)
{
  guint32 id = hpc_xml_get_number (xml, self->experiment->is_v3 ? "i" : "db-id");

  hpc_declare_thread_column (self->database, id, get_text (self, xml, "n", ""));
}

static void
start_trace_db (Parse *self, HpcXml *xml, int unused)
{
  double ticks_per_second = hpc_xml_get_real (xml, "u");

  if (ticks_per_second >= 1)
    self->database->ns_per_tick = 1e9 / ticks_per_second;
  self->database->first_time = g_ascii_strtoull (get_text (self, xml, "db-min-time", "0"), NULL, 10);
  self->database->last_time = g_ascii_strtoull (get_text (self, xml, "db-max-time", "0"), NULL, 10);
}

static void
start_module (Parse *self, HpcXml *xml, int unused)
{
  guint32 object = hpc_database_add_object (self->database, get_text (self, xml, "n", ""));

  g_hash_table_insert (self->objects, GUINT_TO_POINTER (hpc_xml_get_number (xml, "i")), GUINT_TO_POINTER (object + 1));
}

static void
start_name (Parse *self, HpcXml *xml, int is_file)
{
  const char *name = get_text (self, xml, "n", "");

  if (!is_file && hpc_xml_get_number (xml, "f") == FEATURE_ENTRY_POINT)
    g_hash_table_add (self->entry_points, (gpointer) name);
  /* Version 4 writes a copy's path in the same way. */
  if (is_file && g_str_has_prefix (name, "./src/"))
    name = strata_profile_intern (self->database->profile, name + strlen ("./"));
  g_hash_table_insert (is_file ? self->files : self->procedures, GUINT_TO_POINTER (hpc_xml_get_number (xml, "i")),
                       (gpointer) name);
}

static void
start_tree (Parse *self, HpcXml *xml, int unused)
{
  OpenNode root = { HPC_ROOT_CONTEXT };

  if (self->has_tree)
    hpc_xml_fail (xml, _ ("it has more than one tree"));
  self->has_tree = TRUE;
  g_array_append_val (self->open, root);
}

/* An attribute holds an id in @table, or else the name itself. */
static const char *
look_up (Parse *self, HpcXml *xml, GHashTable *table, const char *attribute)
{
  guint32 id = hpc_xml_get_number (xml, attribute);
  const char *name = g_hash_table_lookup (table, GUINT_TO_POINTER (id));

  if (id == STRATA_NONE || (name == NULL && g_hash_table_size (table) == 0))
    return get_text (self, xml, attribute, NULL);
  if (name == NULL)
    hpc_xml_fail (xml, _ ("it refers to a module, file or function that it does not have"));
  return name;
}

static guint32
look_up_object (Parse *self, HpcXml *xml)
{
  guint32 id = hpc_xml_get_number (xml, "lm");
  const char *path = id == STRATA_NONE ? get_text (self, xml, "lm", NULL) : NULL;
  gconstpointer key = path != NULL ? (gconstpointer) path : GUINT_TO_POINTER (id);

  if (path != NULL && !g_hash_table_contains (self->objects, key))
    g_hash_table_insert (self->objects, (gpointer) key,
                         GUINT_TO_POINTER (hpc_database_add_object (self->database, path) + 1));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->objects, key)) - 1;
}

static StrataFrame
make_frame (Parse *self, HpcXml *xml, StrataScope scope, const OpenNode *parent)
{
  const char *file = look_up (self, xml, self->files, "f");
  guint32 line = hpc_xml_get_number (xml, "l");
  StrataFrame frame = { STRATA_NONE, scope, .file = file != NULL ? file : parent->file,
                        .line = line != STRATA_NONE ? line : 0 };

  if (scope == STRATA_SCOPE_FUNCTION)
    {
      frame.function = look_up (self, xml, self->procedures, "n");
      if (!g_hash_table_contains (self->entry_points, frame.function))
        frame.object = look_up_object (self, xml);
    }
  else if (scope == STRATA_SCOPE_REGION)
    {
      const char *name = look_up (self, xml, self->procedures, "n");

      if (name != NULL && *name != '\0' && !g_str_equal (name, "<inline>"))
        frame.function = strata_profile_intern_printf (self->database->profile, "[I] %s", name);
    }
  return frame;
}

/* Added to a scope, for a statement that is a call site. */
#define CALL_SITE 0x100

static void
start_node (Parse *self, HpcXml *xml, int detail)
{
  HpcDatabase *database = self->database;
  const OpenNode *parent = &g_array_index (self->open, OpenNode, self->open->len - 1);
  StrataFrame frame = make_frame (self, xml, detail & ~CALL_SITE, parent);
  guint32 id = hpc_xml_get_number (xml, "i"), trace_id = hpc_xml_get_number (xml, "it");
  /* A node without an id gets one that no file can refer to. */
  guint64 key = id != STRATA_NONE ? id : (guint64) STRATA_NONE + database->contexts->len;
  OpenNode node = { hpc_database_add_context (database, key, parent->context, frame), frame.file };

  if (node.context == STRATA_NONE)
    {
      hpc_xml_fail (xml, _ ("two contexts have the same id"));
      return;
    }

  HpcContext *context = hpc_database_get_context (database, node.context);
  context->silent = (detail & CALL_SITE) != 0;
  context->idle |= g_strcmp0 (frame.function, "<no activity>") == 0;
  if (trace_id != STRATA_NONE && trace_id != 0)
    g_hash_table_insert (database->trace_ids, GUINT_TO_POINTER (trace_id), GUINT_TO_POINTER (node.context + 1));
  g_array_append_val (self->open, node);
}

static void
start_value (Parse *self, HpcXml *xml, int unused)
{
  const HpcColumn *column = hpc_columns_find (self->database->summary_columns, hpc_xml_get_number (xml, "n"));

  if (column != NULL && !self->experiment->is_v3)
    hpc_database_add_summary (self->database, g_array_index (self->open, OpenNode, self->open->len - 1).context, column,
                              hpc_xml_get_real (xml, "v"));
}

static const Element head_elements[] = {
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
  { "LoadModule", start_module },
  { "File", start_name, TRUE },
  { "Procedure", start_name, FALSE },
  { "SecCallPathProfileData", start_tree },
  { NULL },
};

static const Element tree_elements[] = {
  { "M", start_value },
  { "S", start_node, STRATA_SCOPE_STATEMENT },
  { "C", start_node, STRATA_SCOPE_STATEMENT | CALL_SITE },
  { "PF", start_node, STRATA_SCOPE_FUNCTION },
  { "L", start_node, STRATA_SCOPE_LOOP },
  { "Pr", start_node, STRATA_SCOPE_REGION },
  { "SecCallPathProfileData", start_tree },
  { NULL },
};

static const Element *
find_element (const Parse *self, const char *name)
{
  const Element *element = self->open->len > 0 ? tree_elements : head_elements;

  while (element->name != NULL && !g_str_equal (element->name, name))
    element++;
  return element;
}

static void
start_element (HpcXml *xml, const char *name, gpointer data)
{
  Parse *self = data;
  const Element *element = find_element (self, name);

  if (self->database->version == NULL && element->start != start_document)
    hpc_xml_fail (xml, _ ("it is not an HPCToolkit experiment"));
  else if (element->start != NULL)
    element->start (self, xml, element->detail);
}

static void
end_element (HpcXml *xml, const char *name, gpointer data)
{
  Parse *self = data;
  const Element *element = find_element (self, name);

  if (element->start == start_node || element->start == start_tree)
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
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenNode));
  g_autoptr (GHashTable) objects = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) files = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) procedures = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) entry_points = g_hash_table_new (NULL, NULL);
  Parse self = { database, experiment, metrics, objects, files, procedures, entry_points, open };

  strata_interner_add (&database->context_ids, ROOT_ID, 0);
  database->trace_ids = g_hash_table_new (NULL, NULL);
  database->big_endian_traces = TRUE;
  database->ns_per_tick = 1000;
  /* The numbers have six digits. */
  database->precision = 5e-6;
  if (!hpc_xml_parse (path, &handlers, &self, load, error))
    return FALSE;
  return self.has_tree || hpc_fail_damaged (path, _ ("it has no calling context tree"), error);
}
