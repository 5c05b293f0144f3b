/* What the holders of each lock were doing while others waited for it, beside where those waited. */
#include "analysis/waits/holders.h"
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"
#include "analysis/waits/main-doings.h"
#include "analysis/waits/wait-names.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

/* A row is one function of the holders of one lock, with one place of release. Its key is its holding with the most
 * time. */
typedef struct
{
  GArray *holdings;
  StrataWaitNames names;
} Holders;

static void
holders_free (gpointer data)
{
  g_array_unref (((Holders *) data)->holdings);
  g_free (data);
}

static const StrataHolding *
get_holding (const StrataTable *table, gint64 key)
{
  return &g_array_index (((const Holders *) table->data)->holdings, StrataHolding, key);
}

static const StrataSites *
get_sites (const StrataTable *table)
{
  return &((const Holders *) table->data)->names.sites;
}

/* The function that took the lock is mostly the one that releases it, so the name leads up to that. */
static char *
describe_holding (const StrataTable *table, gint64 key, char *(*describe) (const StrataSites *sites, guint32 stack))
{
  const StrataSites *sites = get_sites (table);
  const StrataHolding *holding = get_holding (table, key);
  g_autofree char *inner = describe (sites, holding->stack);
  guint32 site = strata_sites_find (sites, holding->stack), node = site;
  guint32 owner = strata_paths_get_function (sites->paths, strata_sites_find (sites, holding->release_stack));
  GString *name = g_string_new (inner);

  while (node != STRATA_ROOT_NODE && strata_paths_get_function (sites->paths, node) != owner)
    node = strata_paths_get_parent (sites->paths, node);
  if (node == site || node == STRATA_ROOT_NODE)
    return g_string_free (name, FALSE);
  g_string_append (name, node == strata_paths_get_parent (sites->paths, site) ? STRATA_CALLED_FROM
                                                                              : STRATA_CALLED_FROM
                             "…" STRATA_CALLED_FROM);
  strata_sites_append_node (sites, node, name);
  return g_string_free (name, FALSE);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return describe_holding (table, key, strata_sites_describe);
}

static char *
dup_headline (const StrataTable *table, gint64 key)
{
  return describe_holding (table, key, strata_sites_describe_site_first);
}

static char *
dup_lock (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataHolding *holding = get_holding (table, table->keys[row]);

  return strata_wait_names_dup_lock (&((const Holders *) table->data)->names, holding->process, holding->address,
                                     holding->moment);
}

static char *
dup_identity (const StrataTable *table, gint64 key)
{
  return strata_sites_dup_identity (get_sites (table), get_holding (table, key)->stack);
}

static guint32
get_stack (const StrataTable *table, gint64 key)
{
  return get_holding (table, key)->stack;
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  return strata_sites_dup_location (get_sites (table), get_stack (table, key));
}

static guint32
get_process (const StrataTable *table, gint64 key)
{
  return get_holding (table, key)->process;
}

/* The column's data is the offset of a stack in a holding. */
static char *
dup_site (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_wait_names_dup_site (get_sites (table),
                                     G_STRUCT_MEMBER (guint32, get_holding (table, table->keys[row]), column->data));
}

static char *
dup_thread (const StrataTable *table, const StrataColumn *column, guint row)
{
  const char *label =
      strata_profile_get_thread_label (strata_table_get_profile (table), get_holding (table, table->keys[row])->thread);
  guint n_others = strata_table_find_column (table, "threads")->values[row] - 1;

  return n_others > 0 ? g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s and %u other", "%s and %u others", n_others),
                                         label, n_others)
                      : g_strdup (label);
}

/* Returns each holding's row. */
static guint32 *
assign_rows (const Holders *self, guint *n_rows)
{
  guint32 *row_of = g_new0 (guint32, self->holdings->len + 1);
  g_auto (StrataInterner) locks = { 0 }, keys = { 0 };

  for (guint i = 0; i < self->holdings->len; i++)
    {
      const StrataHolding *holding = &g_array_index (self->holdings, StrataHolding, i);
      guint64 lock = strata_interner_add (&locks, holding->process, holding->address);

      row_of[i] = strata_interner_add (&keys, lock << 32 | holding->release_stack,
                                       strata_sites_get_doing_key (&self->names.sites, holding->stack));
    }
  *n_rows = keys.len;
  return row_of;
}

static void
add_columns (StrataTable *table, const guint32 *row_of)
{
  const Holders *self = table->data;
  StrataColumn *held = strata_table_add_column (table, "held", _ ("Held While Waited For"), STRATA_UNIT_NS, 0);
  StrataColumn *threads = strata_table_add_column (table, "threads", _ ("Threads"), STRATA_UNIT_COUNT,
                                                   STRATA_COLUMN_NO_SHARE | STRATA_COLUMN_HIDDEN);
  g_auto (StrataInterner) seen = { 0 };

  held->values[table->n_rows] = 0;
  for (guint i = 0; i < self->holdings->len; i++)
    {
      guint32 row = row_of[i], n_seen = seen.len;

      if (held->values[row] == 0 || get_holding (table, i)->time > get_holding (table, table->keys[row])->time)
        table->keys[row] = i;
      held->values[row] += get_holding (table, i)->time;
      held->values[table->n_rows] += get_holding (table, i)->time;
      threads->values[row] += strata_interner_add (&seen, row, get_holding (table, i)->thread) == n_seen;
    }
  strata_table_add_text (table, "site", _ ("Waiters In"), 0, dup_site)->data = offsetof (StrataHolding, waiter_stack);
  strata_table_add_text (table, "lock", _ ("Lock"), 0, dup_lock);
  strata_table_add_text (table, "holder", _ ("Held By"), 0, dup_thread);
  strata_table_add_text (table, "release", _ ("Released In"), STRATA_COLUMN_HIDDEN, dup_site)->data =
      offsetof (StrataHolding, release_stack);
  strata_table_add_process (table, get_process);
  table->sort = held;
}

static StrataTable *
compute_holders (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind holder_rows = {
    STRATA_SUBJECT_STACK, dup_name, NULL, dup_identity, get_stack, dup_location, .dup_headline = dup_headline
  };
  Holders self = { strata_list_holdings (request->query, request->cancellable, error) };
  guint n_rows;

  if (self.holdings == NULL)
    return NULL;
  if (self.holdings->len == 0 && !strata_profile_has_wakers (strata_query_get_profile (request->query)))
    {
      g_array_unref (self.holdings);
      return strata_table_new_without_wakers (request->query, &holder_rows);
    }
  if (self.holdings->len > 0 && !strata_wait_names_init (&self.names, request->query, request->cancellable, error))
    {
      g_array_unref (self.holdings);
      return NULL;
    }

  g_autofree guint32 *row_of = assign_rows (&self, &n_rows);
  StrataTable *table = strata_table_new (request->query, &holder_rows, n_rows);
  table->data = g_memdup2 (&self, sizeof self);
  table->destroy_data = holders_free;
  add_columns (table, row_of);
  for (guint row = 0; row < n_rows && !g_cancellable_is_cancelled (request->cancellable); row++)
    {
      g_free (dup_name (table, table->keys[row]));
      strata_sites_prepare (&self.names.sites, get_holding (table, table->keys[row])->waiter_stack);
      strata_sites_prepare (&self.names.sites, get_holding (table, table->keys[row])->release_stack);
    }
  return table;
}

static gboolean
has_releases (const StrataProfile *profile)
{
  return profile->releases->len > 0;
}

const StrataView strata_holders_view = { "holders",         N_ ("Lock Holders"), STRATA_SECTION_WAITS,
                                         STRATA_WAIT_KINDS, compute_holders,     has_releases };
