#include "cli/gprofng-text/code-lookup.h"

#include "analysis/code/code-table.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

static StrataPaths *
get_paths (const StrataQuery *query)
{
  return strata_query_get_paths (query);
}

/* Returns the node's frame if that is an address in an object, and sets the bounds of the function around it. */
static const StrataFrame *
find_frame_and_symbol (StrataProfile *profile, const StrataPaths *paths, guint32 node, StrataSymbol *symbol)
{
  guint32 index = strata_paths_get_frame (paths, node);
  const StrataFrame *frame = index != STRATA_NONE ? strata_profile_get_frame (profile, index) : NULL;

  if (frame == NULL || frame->object == STRATA_NONE)
    return NULL;

  StrataBinary *binary = frame->function == NULL ? strata_binary_for_object (profile, frame->object) : NULL;
  *symbol = binary != NULL ? strata_binary_find_function (binary, frame->offset) : (StrataSymbol){ 0 };
  return frame;
}

TextCodeInfo
text_row_get_code_info (const StrataTable *table, guint row)
{
  const StrataCodeRow *code = strata_code_table_get_row (table, row);
  StrataProfile *profile = strata_query_get_profile (table->query);
  StrataPaths *paths = get_paths (table->query);
  StrataSymbol symbol;
  const StrataFrame *frame = code != NULL ? find_frame_and_symbol (profile, paths, code->node, &symbol) : NULL;
  guint line;

  if (frame == NULL)
    return (TextCodeInfo){ .index = row == STRATA_TOTAL_ROW };

  TextCodeInfo info = { strata_profile_get_object (profile, frame->object), TEXT_OBJECT_INDEX (frame->object),
                        code->type == STRATA_CODE_FUNCTION ? symbol.start : frame->offset,
                        code->type == STRATA_CODE_INSTRUCTION ? 0 : symbol.end - symbol.start, symbol.name };
  if (!strata_paths_get_line (paths, code->node, &info.file, &line))
    info.file = NULL;
  info.binary = frame->function == NULL ? strata_binary_for_object (profile, frame->object) : NULL;
  return info;
}

static void
print_frame (TextSession *session, StrataProfile *profile, StrataPaths *paths, guint32 node, int indent)
{
  g_autoptr (GString) text =
      g_string_new (strata_paths_get_function_name (paths, strata_paths_get_function (paths, node)));
  StrataSymbol symbol;
  const StrataFrame *frame = find_frame_and_symbol (profile, paths, node, &symbol);
  const char *file;
  guint line;

  if (frame != NULL)
    g_string_append_printf (text, " + 0x%08" G_GINT64_MODIFIER "X", frame->offset - symbol.start);
  if (strata_paths_get_line (paths, node, &file, &line))
    {
      g_autofree char *name = g_path_get_basename (file);

      g_string_append_printf (text, ", line %u in \"%s\"", line, name);
    }
  text_print_line (session, "%*s%s", indent, "", text->str);
}

void
text_print_stack (TextSession *session, const StrataQuery *query, guint32 stack, int indent, gboolean root_first)
{
  StrataPaths *paths = get_paths (query);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 node = strata_paths_get_node (paths, stack); node != STRATA_ROOT_NODE;
       node = strata_paths_get_parent (paths, node))
    g_array_append_val (nodes, node);
  for (guint i = 0; i < nodes->len; i++)
    print_frame (session, strata_query_get_profile (query), paths,
                 g_array_index (nodes, guint32, root_first ? nodes->len - 1 - i : i), indent);
}

gboolean
text_row_is_function (const StrataTable *table, guint row, const char *name)
{
  StrataPaths *paths = get_paths (table->query);
  g_autoptr (GArray) functions = strata_paths_find_functions (paths, name);

  return strata_functions_contain (functions,
                                   strata_paths_get_function (paths, strata_code_table_get_row (table, row)->node));
}

char *
text_choose_function (TextSession *session, const char *name, const char *choice)
{
  g_autofree char *text = strata_text_from_bytes (name);
  g_autoptr (StrataQuery) query = choice != NULL ? text_session_new_query (session) : NULL;
  g_autoptr (StrataTable) functions = text_session_compute (session, query, &strata_functions_view, NULL);
  guint64 n_found = 0;

  for (guint row = 0; functions != NULL && row < functions->n_rows; row++)
    if (text_row_is_function (functions, row, text) && ++n_found == g_ascii_strtoull (choice, NULL, 10))
      return strata_table_dup_location (functions, row);
  if (n_found > 1)
    text_fail (session, _ ("Choose a number from 1 to %u for “%s”."), (guint) n_found, text);
  return session->error == NULL ? g_steal_pointer (&text) : NULL;
}
