#include "symbols/remarks.h"

#include "base/input.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>

#define SUFFIX ".opt-record.json.gz"
#define MOST_ENTRIES_SEARCHED 20000
#define LARGEST_RECORD (64 * 1024 * 1024)

const StrataTerm strata_remark_classes[] = {
  { "vectorized", N_ ("Vectorized") }, { "not-vectorized", N_ ("Not Vectorized") },
  { "inlined", N_ ("Inlined") },       { "not-inlined", N_ ("Not Inlined") },
  { "loop", N_ ("Loop Changes") },     { "other", N_ ("Other Remarks") },
};

/* GCC names a record after the output and the source: a.c.SUFFIX, prog-a.c.SUFFIX or, for a.c.o, a.c.c.SUFFIX. */
static gboolean
is_record_of (const char *name, const char *source)
{
  const char *extension = strrchr (source, '.');

  for (const char *at = g_str_has_suffix (name, SUFFIX) ? name : NULL; at && (at = strstr (at, source)) != NULL; at++)
    {
      const char *rest = at + strlen (source);

      if (extension != NULL && g_str_has_prefix (rest, extension))
        rest += strlen (extension);
      if ((at == name || at[-1] == '-' || at[-1] == '_') && g_str_equal (rest, SUFFIX))
        return TRUE;
    }
  return FALSE;
}

char *
strata_remarks_find (const StrataUnitInfo *unit, const char *const *folders)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *source = g_path_get_basename (unit->name != NULL ? unit->name : "");
  char *newest = NULL;
  time_t newest_time = 0;

  for (const char *const *folder = folders; *folder != NULL; folder++)
    g_ptr_array_add (pending, g_strdup (*folder));
  for (guint i = 0, n_entries = 0; i < pending->len; i++)
    {
      g_autoptr (GDir) dir = g_dir_open (g_ptr_array_index (pending, i), 0, NULL);

      for (const char *name; dir != NULL && n_entries++ < MOST_ENTRIES_SEARCHED && (name = g_dir_read_name (dir));)
        {
          g_autofree char *path = g_build_filename (g_ptr_array_index (pending, i), name, NULL);
          GStatBuf status;

          if (g_lstat (path, &status) != 0)
            continue;
          if (S_ISDIR (status.st_mode) && !g_str_equal (name, ".git"))
            g_ptr_array_add (pending, g_steal_pointer (&path));
          else if (is_record_of (name, source) && (newest == NULL || status.st_mtime > newest_time))
            {
              g_free (newest);
              newest = g_steal_pointer (&path);
              newest_time = status.st_mtime;
            }
        }
    }
  return newest;
}

static JsonNode *
parse_record (const char *path, GError **error)
{
  g_autoptr (GBytes) packed = strata_input_load (path, LARGEST_RECORD, error);

  if (packed == NULL)
    return NULL;

  g_autoptr (GInputStream) raw = g_memory_input_stream_new_from_bytes (packed);
  g_autoptr (GZlibDecompressor) gunzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) stream = g_converter_input_stream_new (raw, G_CONVERTER (gunzip));
  g_autofree char *text = g_malloc (LARGEST_RECORD + 1);
  g_autoptr (JsonParser) parser = json_parser_new_immutable ();
  gsize size;

  if (!g_input_stream_read_all (stream, text, LARGEST_RECORD + 1, &size, NULL, error))
    return NULL;
  if (size > LARGEST_RECORD)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT, _ ("It unpacks to more than %u MiB"), LARGEST_RECORD >> 20);
      return NULL;
    }
  return json_parser_load_from_data (parser, text, (gssize) size, error) ? json_parser_steal_root (parser) : NULL;
}

/* These take a node of any type, or NULL, and give NULL if it is not as expected. */

static JsonNode *
get_member (JsonNode *node, const char *name)
{
  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_object_get_member (json_node_get_object (node), name)
                                                       : NULL;
}

static JsonNode *
get_element (JsonNode *node, guint index)
{
  JsonArray *array = node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;

  return array != NULL && index < json_array_get_length (array) ? json_array_get_element (array, index) : NULL;
}

static const char *
get_text (JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_string (node) : NULL;
}

/* Maps the id of each pass to the class of the remarks about its successes. */
static GHashTable *
classify_passes (JsonNode *passes)
{
  GHashTable *classes = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) lists = g_ptr_array_new ();
  JsonNode *pass, *group;

  g_ptr_array_add (lists, passes);
  for (guint list = 0; list < lists->len; list++)
    for (guint i = 0; (pass = get_element (g_ptr_array_index (lists, list), i)) != NULL; i++)
      {
        const char *id = get_text (get_member (pass, "id"));
        StrataRemarkClass kind = STRATA_REMARK_OTHER;

        for (guint j = 0; (group = get_element (get_member (pass, "optgroups"), j)) != NULL; j++)
          if (g_strcmp0 (get_text (group), "vec") == 0)
            kind = STRATA_REMARK_VECTORIZED;
          else if (g_strcmp0 (get_text (group), "inline") == 0)
            kind = MIN (kind, STRATA_REMARK_INLINED);
          else if (g_strcmp0 (get_text (group), "loop") == 0)
            kind = MIN (kind, STRATA_REMARK_LOOP);
        if (id != NULL)
          g_hash_table_insert (classes, (gpointer) id, GUINT_TO_POINTER (kind));
        g_ptr_array_add (lists, get_member (pass, "children"));
      }
  return classes;
}

/* Leaves out the numbers that GCC appends to functions ("main/5"), and the statistics after the first line. */
static char *
dup_message (JsonNode *parts)
{
  g_autoptr (GString) message = g_string_new (NULL);
  JsonNode *part;

  for (guint i = 0; (part = get_element (parts, i)) != NULL && strchr (message->str, '\n') == NULL; i++)
    {
      const char *function = get_text (get_member (part, "symtab_node"));
      const char *code = get_text (get_member (part, get_member (part, "stmt") != NULL ? "stmt" : "expr"));
      const char *slash = function != NULL ? strrchr (function, '/') : NULL;

      if (function != NULL)
        g_string_append_len (message, function, slash != NULL ? slash - function : -1);
      else if (code != NULL || get_text (part) != NULL)
        g_string_append (message, code != NULL ? code : get_text (part));
    }
  return strata_text_from_bytes (g_strstrip (g_string_truncate (message, strcspn (message->str, "\n"))->str));
}

static gboolean
is_same_file (const char *name, const StrataUnitInfo *unit, const char *file)
{
  const char *folder = unit->folder != NULL && g_path_is_absolute (unit->folder) ? unit->folder : "/";
  g_autofree char *first = g_canonicalize_filename (name, folder);
  g_autofree char *second = g_canonicalize_filename (file, folder);

  return g_str_equal (first, second);
}

/* Only a record's top level is read. The levels below trace the analysis, with every attempt that was dropped. */
static gboolean
read_remark (JsonNode *entry, GHashTable *classes, const StrataUnitInfo *unit, const char *file, StrataRemark *remark)
{
  const char *kind = get_text (get_member (entry, "kind")), *pass = get_text (get_member (entry, "pass"));
  const char *name = get_text (get_member (get_member (entry, "location"), "file"));
  JsonNode *line = get_member (get_member (entry, "location"), "line");
  gboolean failed = g_strcmp0 (kind, "failure") == 0;
  gpointer found;

  if ((!failed && g_strcmp0 (kind, "success") != 0) || name == NULL || line == NULL || !JSON_NODE_HOLDS_VALUE (line)
      || !is_same_file (name, unit, file))
    return FALSE;
  if (pass == NULL || !g_hash_table_lookup_extended (classes, pass, NULL, &found))
    found = GUINT_TO_POINTER (STRATA_REMARK_OTHER);
  remark->kind = GPOINTER_TO_UINT (found);
  /* Each of the first two kinds of success is followed by its failure. */
  G_STATIC_ASSERT (STRATA_REMARK_NOT_VECTORIZED == STRATA_REMARK_VECTORIZED + 1
                   && STRATA_REMARK_NOT_INLINED == STRATA_REMARK_INLINED + 1);
  remark->kind += failed && remark->kind < STRATA_REMARK_LOOP;
  remark->line = json_node_get_int (line);
  remark->message = dup_message (get_member (entry, "message"));
  return TRUE;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  const StrataRemark *first = a, *second = b;

  return (first->line > second->line) - (first->line < second->line);
}

static void
remark_clear (gpointer remark)
{
  g_free (((StrataRemark *) remark)->message);
}

GArray *
strata_remarks_read (const char *record, const StrataUnitInfo *unit, const char *file, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (JsonNode) root = parse_record (record, &failure);

  if (g_strcmp0 (get_text (get_member (get_element (root, 0), "format")), "1") != 0)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                           failure != NULL ? failure->message : _ ("Its format is not known"));
      return NULL;
    }

  GArray *remarks = g_array_new (FALSE, FALSE, sizeof (StrataRemark));
  g_autoptr (GHashTable) classes = classify_passes (get_element (root, 1));
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  StrataRemark remark;
  JsonNode *entry;

  g_array_set_clear_func (remarks, remark_clear);
  for (guint i = 0; (entry = get_element (get_element (root, 2), i)) != NULL; i++)
    if (!read_remark (entry, classes, unit, file, &remark))
      continue;
    else if (*remark.message != '\0' && g_hash_table_add (seen, g_strdup_printf ("%u %s", remark.line, remark.message)))
      g_array_append_val (remarks, remark);
    else
      remark_clear (&remark);
  g_array_sort (remarks, compare_lines);
  return remarks;
}
