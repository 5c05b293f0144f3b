#include "analysis/code/tree-sums.h"

#include "analysis/grouping/totals.h"

static guint32 *
list_nodes_of_stacks (const StrataPaths *paths)
{
  guint32 n_stacks = paths->profile->stacks.len;
  guint32 *nodes = g_new (guint32, n_stacks + 1);

  for (guint32 stack = 0; stack < n_stacks; stack++)
    nodes[stack] = paths->stack_nodes[stack] != STRATA_ROOT_NODE ? paths->stack_nodes[stack] : paths->stackless_node;
  nodes[n_stacks] = paths->stackless_node;
  return nodes;
}

/* Sets @sizes to 1 for each node with a cost. */
static void
choose_slots (StrataTreeSums *self, const StrataTotals *totals, guint32 *sizes)
{
  StrataProfile *profile = self->paths->profile;
  gboolean has_leader = FALSE;

  self->measured = g_new0 (guint8, profile->metrics->len + 1);
  self->slot_metrics = g_new0 (guint, profile->metrics->len + 1);
  for (guint metric = 0; metric < profile->metrics->len; metric++)
    {
      const gint64 *sums = totals->sums[metric];
      gboolean any = FALSE;

      self->measured[metric] = sums != NULL;
      for (guint32 node = 0; sums != NULL && node < totals->n_keys; node++)
        if (sums[node] != 0)
          sizes[node] = any = TRUE;
      if (any && !has_leader && !strata_profile_get_metric (profile, metric)->secondary)
        {
          self->leading_slot = self->n_slots;
          has_leader = TRUE;
        }
      if (any)
        self->slot_metrics[self->n_slots++] = metric;
    }
  self->n_sums = self->n_slots + strata_query_get_measured (self->query)->n_groups;
}

static void
assign_positions (StrataTreeSums *self, guint32 *sizes)
{
  const StrataPaths *paths = self->paths;
  guint32 n_nodes = paths->nodes->len;
  g_autofree guint32 *positions = g_new0 (guint32, n_nodes);

  sizes[STRATA_ROOT_NODE] = 1;
  for (guint32 node = n_nodes - 1; node > 0; node--)
    if (sizes[node] > 0)
      {
        guint32 *above = &sizes[strata_paths_node (paths, node)->parent];

        *above = MAX (*above, 1) + sizes[node];
      }

  /* A position's end moves on as its children are added. */
  self->n_positions = sizes[STRATA_ROOT_NODE];
  self->positions = g_new (StrataTreePosition, self->n_positions);
  self->positions[0] = (StrataTreePosition){ STRATA_ROOT_NODE, 0, 1, 0, STRATA_NONE };
  for (guint32 node = 1; node < n_nodes; node++)
    if (sizes[node] > 0)
      {
        guint32 parent = positions[strata_paths_node (paths, node)->parent];
        guint32 position = positions[node] = self->positions[parent].end;
        guint32 call = strata_paths_is_call (paths, node) ? position : self->positions[parent].call;

        self->positions[parent].end += sizes[node];
        self->positions[position] =
            (StrataTreePosition){ node, parent, position + 1, call, strata_paths_node (paths, node)->function };
      }
  g_assert_cmpuint (self->positions[0].end, ==, self->n_positions);
}

static void
accumulate (StrataTreeSums *self, const StrataTotals *totals)
{
  guint64 *sums = self->sums = g_new0 (guint64, ((gsize) self->n_positions + 1) * self->n_sums + 1);

  for (guint32 position = 0; position < self->n_positions; position++, sums += self->n_sums)
    {
      guint32 node = self->positions[position].node;

      for (guint slot = 0; slot < self->n_slots; slot++)
        sums[self->n_sums + slot] = sums[slot] + totals->sums[self->slot_metrics[slot]][node];
      for (guint slot = self->n_slots; slot < self->n_sums; slot++)
        sums[self->n_sums + slot] = sums[slot] + totals->measured_in[slot - self->n_slots][node];
    }
}

static void
find_unlisted (StrataTreeSums *self)
{
  self->unlisted = g_new0 (guint8, self->paths->functions->len);
  for (guint32 function = 0; function < self->paths->functions->len; function++)
    {
      guint32 frame =
          strata_paths_subframe (self->paths, strata_paths_function (self->paths, function)->first_subframe)->frame;

      self->unlisted[function] =
          frame != STRATA_NONE && strata_profile_get_frame (self->paths->profile, frame)->is_entry;
    }
  for (guint32 position = 1; position < self->n_positions; position++)
    if (!strata_tree_sums_is_listed (self, position) && strata_tree_sums_has_cost (self, position))
      self->unlisted[self->positions[position].function] = FALSE;
}

StrataTreeSums *
strata_tree_sums_compute (StrataQuery *query, StrataKinds kinds, gboolean on_cpu_only, GCancellable *cancellable,
                          GError **error)
{
  StrataPaths *paths = strata_query_load_paths (query, cancellable, error);

  if (paths == NULL)
    return NULL;

  g_autofree guint32 *nodes = list_nodes_of_stacks (paths);
  StrataGrouping by_node = { kinds,
                             STRATA_FIELD_STACK,
                             .n_keys = paths->nodes->len,
                             .key_of_value = nodes,
                             .n_values = paths->profile->stacks.len,
                             .on_cpu_only = on_cpu_only };
  g_autoptr (StrataTotals) totals = strata_totals_compute (query, &by_node, cancellable, error);

  if (totals == NULL)
    return NULL;

  StrataTreeSums *self = g_new0 (StrataTreeSums, 1);
  g_autofree guint32 *sizes = g_new0 (guint32, paths->nodes->len);
  self->query = strata_query_ref (query);
  self->paths = paths;
  choose_slots (self, totals, sizes);
  assign_positions (self, sizes);
  accumulate (self, totals);
  find_unlisted (self);
  return self;
}

void
strata_tree_sums_free (StrataTreeSums *self)
{
  g_free (self->unlisted);
  g_free (self->sums);
  g_free (self->slot_metrics);
  g_free (self->measured);
  g_free (self->positions);
  strata_query_unref (self->query);
  g_free (self);
}

gboolean
strata_tree_sums_has_cost (const StrataTreeSums *self, guint32 position)
{
  for (guint slot = 0; slot < self->n_slots; slot++)
    if (strata_tree_sums_get (self, slot, position, position + 1) != 0)
      return TRUE;
  return FALSE;
}

guint32
strata_tree_sums_get_caller (const StrataTreeSums *self, guint32 position)
{
  return self->positions[self->positions[self->positions[position].call].parent].call;
}
