#include "analysis/filter/functions.h"

#include "analysis/filter/stacks.h"

#include <glib/gi18n-lib.h>

#define MOST_PATHS 8

static gboolean
regex_matches (const FilterCall *call, const char *name)
{
  return name != NULL && g_regex_match (call->regex, name, 0, NULL);
}

static void
expand_functions (const FilterCall *call, GArray *numbers)
{
  StrataPaths *paths = filter_get_paths (call->emitter);

  for (guint32 function = 0, n = strata_paths_get_n_functions (paths); function <= n; function++)
    if (function < n ? strata_paths_function_matches (paths, function, call->regex) : regex_matches (call, "<Total>"))
      g_array_append_vals (numbers, &(guint64){ filter_function_number (paths, function) }, 1);
}

static void
expand_handles (const FilterCall *call, GArray *numbers)
{
  const StrataProfile *profile = call->emitter->profile;
  g_autofree guint8 *files = g_new (guint8, profile->files->len + 1);

  for (guint i = 0; i < profile->files->len; i++)
    files[i] = regex_matches (call, strata_profile_get_file (profile, i)->name)
               || regex_matches (call, strata_profile_get_file (profile, i)->label);
  for (guint i = 0; i < profile->descriptors->len; i++)
    if (files[strata_profile_get_descriptor (profile, i)->file])
      g_array_append_vals (numbers, &(guint64){ strata_profile_get_descriptor (profile, i)->number }, 1);
}

/* No recording on Linux has data objects. */
static void
expand_data_objects (const FilterCall *call, GArray *numbers)
{
}

static void
emit_java_group (const FilterCall *call)
{
  const StrataProfile *profile = call->emitter->profile;
  guint8 *table = g_new (guint8, profile->threads->len);

  for (guint i = 0; i < profile->threads->len; i++)
    {
      const StrataThread *thread = strata_profile_get_thread (profile, i);

      table[i] = regex_matches (call, call->function->variant ? thread->java_parent_group : thread->java_group);
    }
  filter_emit_property (call->emitter, "THREAD_INDEX");
  filter_emit_test (call->emitter, FILTER_STEP_TABLE, table, profile->threads->len);
}

static void
emit_comparison (FilterEmitter *emitter, const char *property, FilterOperator op, guint64 value)
{
  filter_emit_property (emitter, property);
  filter_emit_constant (emitter, value);
  filter_emit_operator (emitter, op);
}

static void
emit_has_property (const FilterCall *call)
{
  emit_comparison (call->emitter, call->text, FILTER_AT_LEAST, 0);
}

static void
emit_live_at (const FilterCall *call)
{
  emit_comparison (call->emitter, ".TIME", FILTER_AT_MOST, call->number);
  emit_comparison (call->emitter, ".END_OF_LIFE", FILTER_GREATER, call->number);
  filter_emit_operator (call->emitter, FILTER_AND);
}

gboolean
filter_emit_label (FilterEmitter *self, const char *name)
{
  guint n_found = 0;

  for (guint i = 0; i < self->profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (self->profile, i);

      if (span->kind != STRATA_SPAN_LABEL || span->name == NULL || g_ascii_strcasecmp (span->name, name) != 0)
        continue;
      emit_comparison (self, ".LABEL_TIME", span->start > 0 ? FILTER_GREATER : FILTER_AT_LEAST, MAX (span->start, 0));
      emit_comparison (self, ".LABEL_TIME", FILTER_AT_MOST, MAX (span->end, 0));
      filter_emit_operator (self, FILTER_AND);
      if (n_found++ > 0)
        filter_emit_operator (self, FILTER_OR);
    }
  return n_found > 0;
}

static void
emit_in_label (const FilterCall *call)
{
  if (!filter_emit_label (call->emitter, call->text))
    filter_emit_constant (call->emitter, FALSE);
}

static void
emit_between (const FilterCall *call)
{
  const gint64 edges[] = { (gint64) MIN (call->previous_number, G_MAXINT64), (gint64) MIN (call->number, G_MAXINT64) };

  g_array_append_vals (call->emitter->program->edges, edges, G_N_ELEMENTS (edges));
  emit_comparison (call->emitter, ".PIECE_TIME", edges[0] > 0 ? FILTER_GREATER : FILTER_AT_LEAST, edges[0]);
  emit_comparison (call->emitter, ".PIECE_TIME", FILTER_AT_MOST, edges[1]);
  filter_emit_operator (call->emitter, FILTER_AND);
}

/* Takes @path, which is NULL if the profile has no wakers. */
static gboolean
emit_path (FilterEmitter *self, const FilterNode *node, StrataCriticalPath *path)
{
  GPtrArray *paths = self->program->critical_paths;
  guint index;

  if (!g_ptr_array_find (paths, path, &index))
    g_ptr_array_insert (paths, (int) (index = paths->len), path);
  else if (path != NULL)
    strata_critical_path_unref (path);
  if (paths->len > MOST_PATHS)
    return filter_source_fail (self->source, node->at, _ ("A filter can test at most %d paths."), MOST_PATHS);
  emit_comparison (self, ".PATHS", FILTER_BIT_AND, 1u << index);
  filter_emit_constant (self, 0);
  filter_emit_operator (self, FILTER_UNEQUAL);
  return TRUE;
}

gboolean
filter_emit_critical_path (FilterEmitter *self, const FilterNode *node)
{
  return emit_path (self, node,
                    strata_profile_has_wakers (self->profile)
                        ? strata_critical_path_ref (strata_critical_path_get (self->profile))
                        : NULL);
}

static void
emit_path_to (const FilterCall *call)
{
  const StrataProfile *profile = call->emitter->profile;
  gint64 time = (gint64) MIN (call->number, G_MAXINT64);
  guint32 found = STRATA_NONE;

  for (guint32 i = 0; i < profile->threads->len; i++)
    {
      const StrataThread *thread = strata_profile_get_thread (profile, i);

      if (thread->start < time && (g_str_equal (thread->label, call->text) || g_strcmp0 (thread->name, call->text) == 0)
          && (found == STRATA_NONE || strata_profile_get_thread (profile, found)->end < MIN (time, thread->end)))
        found = i;
    }
  if (!strata_profile_has_wakers (profile))
    emit_path (call->emitter, call->node, NULL);
  else if (found != STRATA_NONE)
    emit_path (call->emitter, call->node, strata_critical_path_new (profile, found, time));
  else
    filter_source_fail (call->emitter->source, call->node->at, _ ("No thread “%s” had begun by that time."),
                        call->text);
}

static FilterStep
find_functions (StrataPaths *paths, const char *name)
{
  g_autoptr (GArray) found = strata_paths_find_parts (paths, name);
  guint64 *numbers = g_new (guint64, found->len + 1);

  for (guint i = 0; i < found->len; i++)
    numbers[i] = filter_function_number (paths, g_array_index (found, guint32, i));
  return filter_set_of (numbers, found->len);
}

/* The function's variant is a FilterAnchors. */
static void
emit_fragment (const FilterCall *call)
{
  StrataPaths *paths = filter_get_paths (call->emitter);
  guint length = call->node->children->len;
  g_autofree guint64 *node_numbers = filter_stacks_list_numbers (paths, 'P');
  g_autofree FilterStep *fragment = g_new (FilterStep, length);

  for (guint i = 0; i < length; i++)
    fragment[i] = find_functions (paths, filter_node_child (call->node, i)->text);

  g_autofree guint8 *marks =
      filter_stacks_find_fragment (paths, node_numbers, fragment, length, call->function->variant);
  filter_emit_stack_test (call->emitter, "STACKID", marks);
  for (guint i = 0; i < length; i++)
    g_free (fragment[i].data);
}

static void
emit_some_node (const FilterCall *call, gboolean (*test) (const FilterCall *call, StrataPaths *paths, guint32 node))
{
  StrataPaths *paths = filter_get_paths (call->emitter);
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree guint8 *marks = g_new0 (guint8, n_nodes);

  for (guint32 node = 1; node < n_nodes; node++)
    marks[node] = marks[strata_paths_get_parent (paths, node)] || test (call, paths, node);
  filter_emit_stack_test (call->emitter, "STACKID", marks);
}

static gboolean
is_in_object (const FilterCall *call, StrataPaths *paths, guint32 node)
{
  guint32 object = strata_paths_get_function_object (paths, strata_paths_get_function (paths, node));

  return object != STRATA_NONE
         && g_strcmp0 (strata_profile_get_object (call->emitter->profile, object)->name, call->text) == 0;
}

static void
emit_in_object (const FilterCall *call)
{
  emit_some_node (call, is_in_object);
}

/* The file may be given without its leading folders. */
static gboolean
is_at_line (const FilterCall *call, StrataPaths *paths, guint32 node)
{
  const char *file;
  guint line;

  if (!strata_paths_get_line (paths, node, &file, &line) || line != call->number || file == NULL
      || !g_str_has_suffix (file, call->text))
    return FALSE;

  gsize folders = strlen (file) - strlen (call->text);
  return folders == 0 || file[folders - 1] == '/';
}

static void
emit_at_line (const FilterCall *call)
{
  emit_some_node (call, is_at_line);
}

static void
emit_in_frame (const FilterCall *call)
{
  const StrataProfile *profile = call->emitter->profile;
  guint8 *table = g_new0 (guint8, profile->stacks.len);

  for (guint32 stack = 1; stack < profile->stacks.len; stack++)
    table[stack] = table[strata_profile_get_stack_caller (profile, stack)]
                   || strata_profile_get_stack_frame (profile, stack) == call->number;
  filter_emit_property (call->emitter, "STACKID");
  filter_emit_test (call->emitter, FILTER_STEP_TABLE, table, profile->stacks.len);
}

/* Tests the recorded addresses, regardless of which function their cost is given to. The function's variant is a
 * FilterAnchors. */
static void
emit_ran_in (const FilterCall *call)
{
  const StrataProfile *profile = call->emitter->profile;
  guint8 *table = g_new0 (guint8, profile->stacks.len);

  for (guint32 stack = 1; stack < profile->stacks.len; stack++)
    {
      guint32 object = strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, stack))->object;

      table[stack] =
          (!(call->function->variant & FILTER_TO_LEAF) && table[strata_profile_get_stack_caller (profile, stack)])
          || (object < profile->objects->len
              && g_str_equal (strata_profile_get_object (profile, object)->name, call->text));
    }
  filter_emit_property (call->emitter, "STACKID");
  filter_emit_test (call->emitter, FILTER_STEP_TABLE, table, profile->stacks.len);
}

static const FilterFunction functions[] = {
  { "FNAME", "r", "\"parse_.*\"", .expand = expand_functions },
  { "FILEIOVFD", "r", "\".*\\.log\"", .expand = expand_handles },
  { "DNAME", "r", "\"name\"", .expand = expand_data_objects },
  { "JGROUP", "r", "\"main\"", emit_java_group },
  { "JPARENT", "r", "\"system\"", emit_java_group, .variant = TRUE },
  { "HAS_PROP", "p", "IOFD", emit_has_property },
  { "LIVE_AT", "n", "1.5s", emit_live_at },
  { "IN_LABEL", "s", "'startup'", emit_in_label },
  { "BETWEEN", "nn", "1s, 1.5s", emit_between },
  { "PATH_TO", "sn", "'worker', 1.5s", emit_path_to },
  { "IN_FUNCTION", "s", "'main'", emit_fragment },
  { "HAS_CALLS", "s+", "'caller', 'callee'", emit_fragment },
  { "UNDER_PATH", "s+", "'_start', 'main'", emit_fragment, .variant = FILTER_FROM_ROOT },
  { "ENDS_WITH", "s+", "'caller', 'leaf'", emit_fragment, .variant = FILTER_TO_LEAF },
  { "IN_OBJECT", "s", "'libc.so.6'", emit_in_object },
  { "RAN_THROUGH", "s", "'libstrata-record.so'", emit_ran_in },
  { "RAN_IN", "s", "'libstrata-record.so'", emit_ran_in, .variant = FILTER_TO_LEAF },
  { "AT_LINE", "sn", "'main.c', 42", emit_at_line },
  { "IN_FRAME", "n", "7", emit_in_frame },
};

const FilterFunction *
filter_function_find (const FilterNode *node)
{
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    if (filter_node_is (node, FILTER_NODE_CALL, functions[i].name))
      return &functions[i];
  return NULL;
}
