#include "readers/hpctoolkit/xml-tree.h"

#include <glib/gi18n-lib.h>

#define FEATURE_ENTRY_POINT 4

static void
start_module (HpcParse *self, HpcXml *xml, int unused)
{
  guint32 object = hpc_database_add_object (self->database, hpc_parse_get_text (self, xml, "n", ""));

  g_hash_table_insert (self->objects, GUINT_TO_POINTER (hpc_xml_get_number (xml, "i")), GUINT_TO_POINTER (object + 1));
}

static void
start_name (HpcParse *self, HpcXml *xml, int is_file)
{
  const char *name = hpc_parse_get_text (self, xml, "n", "");

  if (!is_file && hpc_xml_get_number (xml, "f") == FEATURE_ENTRY_POINT)
    g_hash_table_add (self->entry_points, (gpointer) name);
  /* Drops the "./", so that the path of a source's copy is the same as in version 4. */
  if (is_file && g_str_has_prefix (name, "./src/"))
    name = strata_profile_intern (self->database->profile, name + strlen ("./"));
  g_hash_table_insert (is_file ? self->files : self->procedures, GUINT_TO_POINTER (hpc_xml_get_number (xml, "i")),
                       (gpointer) name);
}

static void
start_tree (HpcParse *self, HpcXml *xml, int unused)
{
  HpcOpenNode root = { HPC_ROOT_CONTEXT };

  if (self->has_tree)
    hpc_xml_fail (xml, _ ("it has more than one tree"));
  self->has_tree = TRUE;
  g_array_append_val (self->open, root);
}

/* An attribute holds an id in @table, or else the name itself. */
static const char *
look_up (HpcParse *self, HpcXml *xml, GHashTable *table, const char *attribute)
{
  guint32 id = hpc_xml_get_number (xml, attribute);
  const char *name = g_hash_table_lookup (table, GUINT_TO_POINTER (id));

  if (id == STRATA_NONE || (name == NULL && g_hash_table_size (table) == 0))
    return hpc_parse_get_text (self, xml, attribute, NULL);
  if (name == NULL)
    hpc_xml_fail (xml, _ ("it refers to a module, file or function that it does not have"));
  return name;
}

static guint32
look_up_object (HpcParse *self, HpcXml *xml)
{
  guint32 id = hpc_xml_get_number (xml, "lm");
  const char *path = id == STRATA_NONE ? hpc_parse_get_text (self, xml, "lm", NULL) : NULL;
  gconstpointer key = path != NULL ? (gconstpointer) path : GUINT_TO_POINTER (id);

  if (path != NULL && !g_hash_table_contains (self->objects, key))
    g_hash_table_insert (self->objects, (gpointer) key,
                         GUINT_TO_POINTER (hpc_database_add_object (self->database, path) + 1));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->objects, key)) - 1;
}

static StrataFrame
make_frame (HpcParse *self, HpcXml *xml, StrataScope scope, const HpcOpenNode *parent)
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
start_node (HpcParse *self, HpcXml *xml, int detail)
{
  HpcDatabase *database = self->database;
  const HpcOpenNode *parent = &g_array_index (self->open, HpcOpenNode, self->open->len - 1);
  StrataFrame frame = make_frame (self, xml, detail & ~CALL_SITE, parent);
  guint32 id = hpc_xml_get_number (xml, "i"), trace_id = hpc_xml_get_number (xml, "it");
  /* A node without an id gets one that no file can refer to. */
  guint64 key = id != STRATA_NONE ? id : (guint64) STRATA_NONE + database->contexts->len;
  HpcOpenNode node = { hpc_database_add_context (database, key, parent->context, frame), frame.file };

  if (node.context == STRATA_NONE)
    {
      hpc_xml_fail (xml, _ ("two contexts have the same id"));
      return;
    }

  HpcContext *context = hpc_database_get_context (database, node.context);
  context->repeats_children = (detail & CALL_SITE) != 0;
  context->idle |= g_strcmp0 (frame.function, "<no activity>") == 0;
  if (trace_id != STRATA_NONE && trace_id != 0)
    g_hash_table_insert (database->trace_ids, GUINT_TO_POINTER (trace_id), GUINT_TO_POINTER (node.context + 1));
  g_array_append_val (self->open, node);
}

static void
start_value (HpcParse *self, HpcXml *xml, int unused)
{
  const HpcColumn *column = hpc_columns_find (self->database->summary_columns, hpc_xml_get_number (xml, "n"));

  if (column != NULL && !self->experiment->is_v3)
    hpc_database_add_summary_value (self->database,
                                    g_array_index (self->open, HpcOpenNode, self->open->len - 1).context, column,
                                    hpc_xml_get_real (xml, "v"));
}

const HpcElement hpc_table_elements[] = {
  { "LoadModule", start_module },
  { "File", start_name, TRUE },
  { "Procedure", start_name, FALSE },
  { "SecCallPathProfileData", start_tree },
  { NULL },
};

const HpcElement hpc_tree_elements[] = {
  { "M", start_value },
  { "S", start_node, STRATA_SCOPE_STATEMENT },
  { "C", start_node, STRATA_SCOPE_STATEMENT | CALL_SITE },
  { "PF", start_node, STRATA_SCOPE_FUNCTION },
  { "L", start_node, STRATA_SCOPE_LOOP },
  { "Pr", start_node, STRATA_SCOPE_REGION },
  { "SecCallPathProfileData", start_tree },
  { NULL },
};

gboolean
hpc_element_is_node (const HpcElement *element)
{
  return element->start == start_node || element->start == start_tree;
}
