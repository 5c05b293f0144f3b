#include "analysis/stacks/paths-private.h"

/* What the frames of a stack so far mean for those below. */
typedef enum
{
  BELOW_SHOWN,
  BELOW_CALLS_ONLY, /* its function is folded or hidden, and so are that function's loops and statements */
  BELOW_FROM_ROOT,  /* the same, but it has no caller to fold into: it keeps its own cost, and gives up its callees */
  BELOW_NOTHING,    /* it has entered an API-only library */
} Below;

typedef struct
{
  StrataPaths *paths;
  gboolean merge; /* once frames are left out, different stacks can look the same */
  StrataInterner node_ids;
} Builder;

static guint32
add_node (Builder *builder, guint32 parent, guint32 site)
{
  StrataPaths *self = builder->paths;
  guint32 index = builder->merge ? strata_interner_add (&builder->node_ids, parent, site) + 1 : self->nodes->len;

  if (index == self->nodes->len)
    {
      const StrataNode *above = strata_paths_node (self, parent);
      guint32 function = strata_paths_site (self, site)->function;
      StrataNode node = { parent, site, function != STRATA_NONE ? function : above->function, above->depth + 1 };

      g_array_append_val (self->nodes, node);
    }
  return index;
}

static gboolean
is_recorders (const StrataPaths *self, guint32 node)
{
  guint32 object = strata_paths_function (self, strata_paths_node (self, node)->function)->object;

  return strata_profile_is_collector (self->profile, object);
}

/* A function does not call itself by way of its wrapper, or by calling its own cold part. Returns the real caller. */
static guint32
find_caller (const StrataPaths *self, guint32 parent, const StrataSite *site)
{
  const guint most_helpers = 16;
  guint32 node = parent;

  if (site->cold_part != 0 && strata_paths_node (self, parent)->function == site->function
      && strata_paths_get_part (self, parent) == site->function
      && strata_cold_part_may_be_called (strata_paths_function (self, site->cold_part)->raw_name))
    return strata_paths_node (self, parent)->parent;
  if (!strata_paths_function (self, site->function)->is_wrapped)
    return parent;

  for (guint i = 0; i < most_helpers && node != STRATA_ROOT_NODE && is_recorders (self, node); i++)
    node = strata_paths_node (self, node)->parent;
  return strata_paths_is_wrapper (self, node) && strata_paths_node (self, node)->function == site->function
             ? strata_paths_node (self, node)->parent
             : parent;
}

/* A stub counts as part of the call, unless the caller is only a mark such as <Stack-unwind-failed>. */
static gboolean
takes_stubs (const StrataPaths *self, guint32 node)
{
  return node != STRATA_ROOT_NODE
         && (self->follows_gprofng
             || strata_paths_get_function_object (self, strata_paths_node (self, node)->function) != STRATA_NONE);
}

static gboolean
is_part_of_wrapper (const StrataPaths *self, guint32 parent, const StrataFunction *function)
{
  return strata_paths_is_wrapper (self, parent) && function->object != STRATA_NONE
         && strata_counts_with_call (strata_profile_get_object (self->profile, function->object));
}

static guint32
descend (Builder *builder, guint32 node, guint32 site, Below *below)
{
  StrataPaths *self = builder->paths;
  guint32 index = strata_paths_site (self, site)->function;

  if (index == STRATA_NONE)
    return *below == BELOW_SHOWN && node != STRATA_ROOT_NODE ? add_node (builder, node, site) : node;

  const StrataFunction *function = strata_paths_function (self, index);
  guint32 parent =
      *below == BELOW_FROM_ROOT ? STRATA_ROOT_NODE : find_caller (self, node, strata_paths_site (self, site));
  guint32 part = strata_paths_site (self, site)->cold_part;
  gboolean is_object = function->kind == STRATA_FUNCTION_OBJECT;
  gboolean is_folded = function->is_folded || (part != 0 && strata_paths_function (self, part)->is_folded);
  gboolean vanishes = is_folded || (function->is_stub && takes_stubs (self, parent))
                      || is_part_of_wrapper (self, parent, function)
                      || (is_object && strata_paths_node (self, parent)->function == index);

  if (vanishes && parent != STRATA_ROOT_NODE)
    {
      *below = BELOW_CALLS_ONLY;
      return parent;
    }
  *below = is_folded ? BELOW_FROM_ROOT : is_object ? BELOW_CALLS_ONLY : BELOW_SHOWN;
  return add_node (builder, parent, site);
}

static void
add_stacks (Builder *builder, const StrataExpansion *expansions)
{
  StrataPaths *self = builder->paths;
  guint32 n_stacks = self->profile->stacks.len;
  g_autofree guint8 *belows = g_new0 (guint8, n_stacks + 1);
  /* The library that starts a thread was not entered from the program: cutting there would leave nothing. */
  g_autofree guint8 *starting = g_new0 (guint8, n_stacks + 1);

  starting[STRATA_EMPTY_STACK] = TRUE;
  self->stack_nodes = g_new0 (guint32, n_stacks + 1);
  for (guint32 stack = 1; stack < n_stacks; stack++)
    {
      guint32 caller = strata_profile_get_stack_caller (self->profile, stack), node = self->stack_nodes[caller];
      guint32 frame = strata_profile_get_stack_frame (self->profile, stack);
      guint32 object = strata_profile_get_frame (self->profile, frame)->object;
      const StrataExpansion *expansion = &expansions[frame];
      Below below = belows[caller];

      starting[stack] = starting[caller]
                        && (expansion->api_only || object >= self->profile->objects->len
                            || strata_profile_get_object (self->profile, object)->is_collector);
      for (guint i = 0; i < expansion->n_sites && below != BELOW_NOTHING; i++)
        node = descend (builder, node, expansion->first_site + i, &below);
      self->stack_nodes[stack] = node;
      belows[stack] = expansion->api_only && !starting[stack] ? BELOW_NOTHING : below;
    }
}

static gpointer
paths_new (StrataProfile *profile, gpointer settings)
{
  StrataPaths *self = g_new0 (StrataPaths, 1);
  Builder builder = { self };

  g_mutex_init (&self->lock);
  self->profile = profile;
  self->name_format = strata_settings_get (settings, STRATA_SETTING_NAMES);
  self->library_suffix = (gboolean) strata_settings_get (settings, STRATA_SETTING_LIBRARY_SUFFIX);
  self->follows_gprofng = strata_settings_follow_gprofng (settings);
  self->functions = g_array_new (FALSE, FALSE, sizeof (StrataFunction));
  self->sites = g_array_new (FALSE, FALSE, sizeof (StrataSite));
  self->nodes = g_array_sized_new (FALSE, FALSE, sizeof (StrataNode), profile->stacks.len + 2);
  g_array_append_vals (self->nodes, &(StrataNode){ STRATA_NONE, STRATA_NONE, STRATA_NONE, 0 }, 1);

  g_autofree StrataExpansion *expansions = strata_paths_resolve_frames (self, settings);
  builder.merge = *strata_settings_get_values (settings, STRATA_SETTING_FOLD) != NULL
                  || *strata_settings_get_values (settings, STRATA_SETTING_HIDE_LIBRARY) != NULL;
  add_stacks (&builder, expansions);
  self->stackless_node = add_node (&builder, STRATA_ROOT_NODE, expansions[profile->frames->len].first_site);
  strata_interner_clear (&builder.node_ids);
  return self;
}

static void
paths_free (gpointer data)
{
  StrataPaths *self = data;

  g_clear_pointer (&self->namesakes, g_hash_table_unref);
  g_clear_pointer (&self->aliases, g_hash_table_unref);
  for (guint i = 0; i < self->functions->len; i++)
    g_free (strata_paths_function (self, i)->name);
  g_hash_table_unref (self->wrappers);
  g_array_unref (self->functions);
  g_array_unref (self->sites);
  g_array_unref (self->nodes);
  g_ptr_array_unref (self->idle_patterns);
  g_free (self->stack_nodes);
  g_free (self->binaries);
  g_mutex_clear (&self->lock);
  g_free (self);
}

StrataPaths *
strata_paths_get (StrataProfile *profile, const StrataSettings *settings)
{
  static const StrataSetting relevant[] = { STRATA_SETTING_INLINE,         STRATA_SETTING_NAMES,
                                            STRATA_SETTING_LIBRARY_SUFFIX, STRATA_SETTING_HIDE_LIBRARY,
                                            STRATA_SETTING_API_LIBRARY,    STRATA_SETTING_FOLD,
                                            STRATA_SETTING_DEBUGINFOD };
  g_autoptr (GString) key = g_string_new (strata_settings_follow_gprofng (settings) ? "gprofng paths" : "paths");

  for (guint i = 0; i < G_N_ELEMENTS (relevant); i++)
    for (const char *const *value = strata_settings_get_values (settings, relevant[i]); *value != NULL; value++)
      g_string_append_printf (key, " %u %zu %s", i, strlen (*value), *value);
  return strata_profile_get_derived (profile, key->str, paths_new, (gpointer) settings, paths_free);
}

guint32
strata_paths_get_n_nodes (const StrataPaths *self)
{
  return self->nodes->len;
}

guint32
strata_paths_get_node (const StrataPaths *self, guint32 stack)
{
  return stack < self->profile->stacks.len ? self->stack_nodes[stack] : STRATA_ROOT_NODE;
}

guint32
strata_paths_get_parent (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->parent;
}

guint32
strata_paths_get_depth (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->depth;
}

guint32
strata_paths_get_function (const StrataPaths *self, guint32 node)
{
  return strata_paths_node (self, node)->function;
}

static const StrataSite *
get_site (const StrataPaths *self, guint32 node)
{
  static const StrataSite root = { STRATA_NONE, STRATA_NONE, STRATA_SCOPE_FUNCTION };

  return node != STRATA_ROOT_NODE ? strata_paths_site (self, strata_paths_node (self, node)->site) : &root;
}

guint32
strata_paths_get_frame (const StrataPaths *self, guint32 node)
{
  return get_site (self, node)->frame;
}

guint32
strata_paths_get_part (const StrataPaths *self, guint32 node)
{
  guint32 part = get_site (self, node)->cold_part;

  return part != 0 ? part : strata_paths_get_function (self, node);
}

gboolean
strata_paths_is_wrapper (const StrataPaths *self, guint32 node)
{
  return get_site (self, node)->wrapper != NULL;
}

const char *
strata_paths_get_traced_call (const StrataPaths *self, guint32 node)
{
  return strata_paths_is_wrapper (self, node) ? get_site (self, node)->wrapper->name : NULL;
}

StrataScope
strata_paths_get_scope (const StrataPaths *self, guint32 node)
{
  return get_site (self, node)->scope;
}

gboolean
strata_paths_is_call (const StrataPaths *self, guint32 node)
{
  return get_site (self, node)->function != STRATA_NONE;
}

gboolean
strata_paths_get_line (StrataPaths *self, guint32 node, const char **file, guint *line)
{
  if (node == STRATA_ROOT_NODE)
    return FALSE;

  const StrataSite *site = strata_paths_locate_site (self, strata_paths_node (self, node)->site);
  *file = site->file;
  *line = site->line;
  return site->file != NULL && site->line > 0;
}

guint32
strata_paths_get_n_functions (const StrataPaths *self)
{
  return self->functions->len;
}

guint32
strata_paths_get_function_object (const StrataPaths *self, guint32 function)
{
  return strata_paths_function (self, function)->object;
}

gboolean
strata_paths_function_has_symbol (const StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);

  return function->kind != STRATA_FUNCTION_SYMBOL || function->raw_name != NULL;
}
