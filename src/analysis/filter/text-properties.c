#include "analysis/filter/text-properties.h"

#include "analysis/filter/stacks.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* An index has several names, any of which may match. */
typedef struct
{
  const char *name;
  const char *alias;
  const char *label;
  const char *title;
} Names;

typedef struct
{
  const char *name;
  const char *property;
  guint n_ids; /* the number of fixed names, or 0 if the names come from the profile */
  guint (*count) (const StrataProfile *profile);
  Names (*get) (const StrataProfile *profile, guint index);
} TextProperty;

#define COUNT(what, result)                                                                                            \
  static guint count_##what (const StrataProfile *profile) { return result; }
#define NAME(what, ...)                                                                                                \
  static Names name_##what (const StrataProfile *profile, guint i) { return (Names){ __VA_ARGS__ }; }

/* clang-format off */
COUNT (descriptors, profile->descriptors->len)
COUNT (threads, profile->threads->len)
COUNT (processes, profile->processes->len)
COUNT (objects, profile->objects->len)
NAME (file, strata_profile_get_file (profile, strata_profile_get_descriptor (profile, i)->file)->name,
      .label = strata_profile_get_file (profile, strata_profile_get_descriptor (profile, i)->file)->label)
NAME (thread, strata_profile_get_thread (profile, i)->label, strata_profile_get_thread (profile, i)->name,
      strata_profile_get_thread_label (profile, i), strata_profile_get_thread_title (profile, i))
NAME (process, strata_profile_get_process (profile, i)->label, strata_profile_get_process (profile, i)->name,
      strata_profile_get_process_label (profile, i), strata_profile_get_process (profile, i)->title)
NAME (object, strata_profile_get_object (profile, i)->name)
NAME (call, strata_profile_get_string (profile, i))
NAME (operation, strata_operations[i].id)
NAME (block, strata_heap_events[i].id)
NAME (reason, strata_wait_reasons[i].id)
NAME (ending, strata_wait_endings[i].id)
NAME (kind, strata_kinds[i].id)
NAME (activity, strata_activities[i].id, strata_states[strata_activities[i].state].id)

static const TextProperty text_properties[] = {
  /* clang-format on */
  { "FILE", "DESCRIPTOR", 0, count_descriptors, name_file },
  { "THREAD", "THREAD_INDEX", 0, count_threads, name_thread },
  { "PROCESS", "PROCESS_INDEX", 0, count_processes, name_process },
  { "OBJECT", NULL, 0, count_objects, name_object },
  { "CALL", ".CALL", 0, strata_profile_get_n_strings, name_call },
  { "OP", ".OPERATION", STRATA_N_OPERATIONS, NULL, name_operation },
  { "BLOCK", ".HEAP_EVENT", STRATA_N_HEAP_EVENTS, NULL, name_block },
  { "KIND", ".KIND", STRATA_N_KINDS, NULL, name_kind },
  { "STATE", ".ACTIVITY", STRATA_N_ACTIVITIES, NULL, name_activity },
  { "WAKER", "WAKER_INDEX", 0, count_threads, name_thread },
  { "REASON", ".REASON", STRATA_AWAITS_START, NULL, name_reason },
  { "ENDING", ".ENDING", STRATA_N_ENDINGS, NULL, name_ending },
};

static const TextProperty *
find_text_property (const FilterNode *node)
{
  for (guint i = 0; i < G_N_ELEMENTS (text_properties); i++)
    if (filter_node_is (node, FILTER_NODE_NAME, text_properties[i].name))
      return &text_properties[i];
  return NULL;
}

gboolean
filter_is_text_property (const FilterNode *node)
{
  return find_text_property (node) != NULL;
}

static gboolean
fail_unknown_id (FilterEmitter *emitter, const TextProperty *text, const FilterNode *string)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < text->n_ids; i++)
    g_string_append_printf (ids, "%s%s", i > 0 ? ", " : "", text->get (emitter->profile, i).name);
  return filter_source_fail (emitter->source, string->at, _ ("%s is never “%s”. It is one of: %s."), text->name,
                             string->text, ids->str);
}

static gboolean
matches (const char *name, const char *wanted, GPatternSpec *pattern)
{
  return name != NULL && (pattern != NULL ? g_pattern_spec_match_string (pattern, name) : strcmp (name, wanted) == 0);
}

static gboolean
mark_matches (FilterEmitter *emitter, const TextProperty *text, const FilterNode *string, gboolean glob, guint8 *table,
              guint length)
{
  if (string->type != FILTER_NODE_STRING)
    return filter_source_fail (emitter->source, string->at, _ ("%s is text. Put the name in quotes: 'name'."),
                               text->name);

  g_autofree char *wanted = text->n_ids > 0 ? g_ascii_strdown (string->text, -1) : g_strdup (string->text);
  g_autoptr (GPatternSpec) pattern = glob ? g_pattern_spec_new (wanted) : NULL;
  gboolean found = FALSE;
  for (guint i = 0; i < length; i++)
    {
      Names names = text->get (emitter->profile, i);

      if (matches (names.name, wanted, pattern) || matches (names.alias, wanted, pattern)
          || matches (names.label, wanted, pattern) || matches (names.title, wanted, pattern))
        table[i] = found = TRUE;
    }
  return found || text->n_ids == 0 || fail_unknown_id (emitter, text, string);
}

/* OBJECT is that of the innermost function. Code in no object has no name, so only “!=” holds for it. */
static void
emit_object_test (FilterEmitter *emitter, const guint8 *objects, gboolean negate)
{
  const StrataPaths *paths = filter_get_paths (emitter);
  guint32 n_nodes = strata_paths_get_n_nodes (paths);
  g_autofree guint8 *marks = memset (g_malloc (n_nodes), negate, n_nodes);

  for (guint32 node = 1; node < n_nodes; node++)
    {
      guint32 object = strata_paths_get_function_object (paths, strata_paths_get_function (paths, node));

      if (object != STRATA_NONE)
        marks[node] = objects[object];
    }
  filter_emit_stack_test (emitter, "STACKID", marks);
}

gboolean
filter_emit_text_test (FilterEmitter *self, const FilterNode *name, FilterOperator op, const FilterNode *strings)
{
  const TextProperty *text = find_text_property (name);

  g_assert (text != NULL);
  g_assert (op == FILTER_EQUAL || op == FILTER_UNEQUAL || op == FILTER_GLOB);

  guint length = text->n_ids > 0 ? text->n_ids : text->count (self->profile);
  g_autofree guint8 *table = g_new0 (guint8, length + 1);
  gboolean is_list = strings->type == FILTER_NODE_LIST;

  for (guint i = 0; i < (is_list ? strings->children->len : 1); i++)
    if (!mark_matches (self, text, is_list ? filter_node_child (strings, i) : strings, op == FILTER_GLOB, table,
                       length))
      return FALSE;
  for (guint i = 0; op == FILTER_UNEQUAL && i < length; i++)
    table[i] = !table[i];

  if (text->property == NULL)
    emit_object_test (self, table, op == FILTER_UNEQUAL);
  else
    {
      filter_emit_property (self, text->property);
      filter_emit_test (self, FILTER_STEP_TABLE, g_steal_pointer (&table), length);
    }
  return TRUE;
}
