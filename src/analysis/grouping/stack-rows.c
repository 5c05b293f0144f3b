#include "analysis/grouping/stack-rows.h"

#include "analysis/grouping/grouping.h"
#include "analysis/query/call-sites.h"

#include <glib/gi18n-lib.h>

/* Levels count outwards from the user's innermost frame. */
#define MAX_LEVELS 64
#define FRAMES_ALWAYS_SHOWN 3

typedef struct
{
  guint64 levels;  /* a bit for each level that the name shows */
  guint32 ordinal; /* from 1 among rows whose names would be equal; 0 if the name is unique */
} Naming;

G_STATIC_ASSERT (MAX_LEVELS <= 8 * G_SIZEOF_MEMBER (Naming, levels));

typedef struct
{
  StrataSites sites;
  char *condition;
  Naming *namings;
} StackRows;

/* The state of a walk outwards along one row's stack. Rows in one group have had the same frames so far. */
typedef struct
{
  guint32 row;
  guint32 node;
  guint32 group;
  guint32 n_named; /* frames passed that are the user's and have a symbol */
} Walker;

static void
stack_rows_free (gpointer data)
{
  StackRows *self = data;

  g_free (self->condition);
  g_free (self->namings);
  g_free (self);
}

static guint64
get_function_and_line (const StrataSites *sites, guint32 node)
{
  const char *file;

  return (guint64) strata_paths_get_function (sites->paths, node) << 32 | strata_sites_get_line (sites, node, &file);
}

/* Splits the groups by the frame at @level, and returns how many walkers have further to go. */
static guint
walk_level (StackRows *self, Walker *walkers, guint n_walkers, guint n_rows, guint level)
{
  g_auto (StrataInterner) groups = { 0 };
  g_autofree guint32 *n_parts = g_new0 (guint32, n_rows), *sizes = g_new0 (guint32, n_walkers);
  g_autofree guint32 *n_numbered = g_new0 (guint32, n_walkers);
  guint n_left = 0;

  for (guint i = 0; i < n_walkers; i++)
    {
      guint32 group =
          strata_interner_add (&groups, walkers[i].group, get_function_and_line (&self->sites, walkers[i].node));

      n_parts[walkers[i].group] += sizes[group]++ == 0;
      walkers[i].group = group;
    }
  for (guint i = 0; i < n_walkers; i++)
    {
      Walker walker = walkers[i];
      Naming *naming = &self->namings[walker.row];
      gboolean splits = n_parts[groups.pairs[walker.group].a] > 1;
      gboolean is_wanted = walker.n_named < FRAMES_ALWAYS_SHOWN && strata_sites_is_telling (&self->sites, walker.node);

      if (is_wanted || splits || level == 0)
        naming->levels |= (guint64) (walker.node != STRATA_ROOT_NODE) << level;
      if (walker.node == STRATA_ROOT_NODE || level + 1 == MAX_LEVELS)
        naming->ordinal = sizes[walker.group] > 1 ? ++n_numbered[walker.group] : 0;
      else if (sizes[walker.group] > 1 || walker.n_named + is_wanted < FRAMES_ALWAYS_SHOWN)
        walkers[n_left++] = (Walker){ walker.row, strata_paths_get_parent (self->sites.paths, walker.node),
                                      walker.group, walker.n_named + is_wanted };
    }
  return n_left;
}

/* The node at level 0. A stack that never enters the user's code starts just outside its call. */
static guint32
get_first_node (const StrataSites *sites, guint32 stack)
{
  guint32 site = strata_sites_find (sites, stack), leaf = strata_sites_find_innermost (sites, stack);

  return site != STRATA_ROOT_NODE || leaf == STRATA_ROOT_NODE ? site : strata_paths_get_parent (sites->paths, leaf);
}

/* This also reads all the debug information that the names need, so that no later thread waits for it. */
static gboolean
choose_names (StackRows *self, const StrataTable *table, GCancellable *cancellable, GError **error)
{
  g_autofree Walker *walkers = g_new (Walker, table->n_rows + 1);
  g_auto (StrataInterner) calls = { 0 };
  guint n_walkers = table->n_rows;

  for (guint row = 0; row < table->n_rows; row++)
    {
      const char *call = strata_sites_get_call (&self->sites, table->keys[row]);

      walkers[row] = (Walker){ row, get_first_node (&self->sites, table->keys[row]),
                               strata_interner_add (&calls, call != NULL ? g_str_hash (call) : 0, 0) };
    }
  for (guint level = 0; n_walkers > 0 && !g_cancellable_is_cancelled (cancellable); level++)
    n_walkers = walk_level (self, walkers, n_walkers, table->n_rows, level);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

/* "write ← save (db.c:12) ← main (db.c:40)", or with @site_first "save (db.c:12) · write ← main (db.c:40)". */
static char *
describe_stack (const StrataTable *table, gint64 stack, gboolean site_first)
{
  const StackRows *self = table->data;
  const Naming *naming = &self->namings[strata_table_find_key (table, stack)];
  const char *call = strata_sites_get_call (&self->sites, stack);
  guint32 node = get_first_node (&self->sites, stack);
  GString *name = g_string_new (NULL);
  guint64 levels = naming->levels;

  if (site_first && call != NULL && strata_sites_is_users (&self->sites, node))
    {
      strata_sites_append_node (&self->sites, node, name);
      g_string_append (name, STRATA_CALLING);
      node = strata_paths_get_parent (self->sites.paths, node);
      levels >>= 1;
    }
  g_string_append (name, call != NULL ? call : "");
  for (; levels != 0; levels >>= 1)
    {
      if (levels & 1)
        {
          g_string_append (name, name->len > 0 ? STRATA_CALLED_FROM : "");
          strata_sites_append_node (&self->sites, node, name);
        }
      else if (levels & 2)
        g_string_append (name, STRATA_CALLED_FROM "…");
      node = strata_paths_get_parent (self->sites.paths, node);
    }
  if (name->len == 0)
    g_string_append (name, _ ("<No stack recorded>"));
  if (naming->ordinal > 0)
    g_string_append_printf (name, _ (" (site %u)"), naming->ordinal);
  return g_string_free (name, FALSE);
}

static char *
dup_name (const StrataTable *table, gint64 stack)
{
  return describe_stack (table, stack, FALSE);
}

static char *
dup_headline (const StrataTable *table, gint64 stack)
{
  return describe_stack (table, stack, TRUE);
}

static char *
dup_filter (const StrataTable *table, gint64 stack)
{
  const StackRows *self = table->data;

  return g_strdup_printf ("%s%sSTACKID == %u", self->condition, *self->condition != '\0' ? " && " : "", (guint) stack);
}

static char *
dup_identity (const StrataTable *table, gint64 stack)
{
  return strata_sites_dup_identity (&((const StackRows *) table->data)->sites, stack);
}

static guint32
get_stack (const StrataTable *table, gint64 stack)
{
  return stack;
}

static char *
dup_location (const StrataTable *table, gint64 stack)
{
  return strata_sites_dup_location (&((const StackRows *) table->data)->sites, stack);
}

static const StrataRowKind stack_rows = {
  STRATA_SUBJECT_STACK, dup_name, dup_filter, dup_identity, get_stack, dup_location, .dup_headline = dup_headline
};

/* Takes a table whose keys are stacks in rising order. */
static StrataTable *
name_rows (const StrataViewRequest *request, StrataTable *taken, StrataKinds kinds, const char *condition,
           GError **error)
{
  g_autoptr (StrataTable) table = taken;

  if (table == NULL
      || (table->n_rows > 0 && strata_query_load_paths (request->query, request->cancellable, error) == NULL))
    return NULL;

  StackRows *self = g_new0 (StackRows, 1);
  table->data = self;
  table->destroy_data = stack_rows_free;
  self->condition = g_strdup (condition != NULL ? condition : "");
  self->namings = g_new0 (Naming, table->n_rows + 1);
  if (table->n_rows > 0)
    self->sites = strata_sites_for (request->query, kinds);
  return choose_names (self, table, request->cancellable, error) ? g_steal_pointer (&table) : NULL;
}

StrataTable *
strata_group_stacks (const StrataViewRequest *request, StrataKinds kinds, StrataKeyFunc key_func, gpointer data,
                     const char *condition, GError **error)
{
  StrataGrouping grouping = { kinds, STRATA_FIELD_STACK, key_func, data,
                              strata_query_get_profile (request->query)->stacks.len };
  gboolean one_kind = (kinds & (kinds - 1)) == 0;
  StrataTable *table = strata_group_events (request, &grouping, &stack_rows,
                                            one_kind ? STRATA_TOTALS_SHOW_ALL | STRATA_TOTALS_UNMEASURED : 0, error);

  g_assert (key_func == NULL || condition != NULL);
  return name_rows (request, table, kinds, condition, error);
}

StrataTable *
strata_name_stacks (const StrataViewRequest *request, StrataKinds kinds, const guint8 *is_wanted, GError **error)
{
  guint n_stacks = strata_query_get_profile (request->query)->stacks.len;
  StrataTable *table = strata_table_new (request->query, &stack_rows, n_stacks);

  strata_table_keep_rows (table, is_wanted);
  return name_rows (request, table, kinds, NULL, error);
}
