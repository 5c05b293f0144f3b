#include "base/range-history.h"

/* A version is the root of a treap of edges. An edge's value holds from its address up to the next edge. Nodes are
 * shared between versions, so a change copies those on its path. */
typedef struct
{
  guint64 address;
  guint32 value;
  guint32 priority;
  guint32 children[2]; /* with lower and with higher addresses */
} Node;

static Node
get_node (const StrataRangeHistory *self, guint32 index)
{
  return g_array_index (self->nodes, Node, index);
}

static guint32
add_node (StrataRangeHistory *self, Node node)
{
  g_array_append_val (self->nodes, node);
  return self->nodes->len - 1;
}

/* The seed is random, so that no input can make the tree deep. */
static guint32
add_edge (StrataRangeHistory *self, guint64 address, guint32 value)
{
  self->seed = self->seed * 6364136223846793005u + 1442695040888963407u;
  return add_node (self, (Node){ address, value, self->seed >> 32 });
}

/* The edges on one side of @address: those below it for side 0, and those above it for side 1. */
static guint32
keep_side (StrataRangeHistory *self, guint32 root, guint64 address, guint side)
{
  if (root == 0)
    return 0;

  Node node = get_node (self, root);
  if (side == 0 ? node.address >= address : node.address <= address)
    return keep_side (self, node.children[side], address, side);

  guint32 inner = keep_side (self, node.children[!side], address, side);
  if (inner == node.children[!side])
    return root;
  node.children[!side] = inner;
  return add_node (self, node);
}

/* Nodes from @first_fresh on are in no version yet, so they can be changed in place. */
static guint32
join (StrataRangeHistory *self, guint32 low, guint32 high, guint32 first_fresh)
{
  if (low == 0 || high == 0)
    return low | high;

  gboolean is_low_on_top = get_node (self, low).priority >= get_node (self, high).priority;
  guint32 top = is_low_on_top ? low : high;
  Node node = get_node (self, top);

  node.children[is_low_on_top] = is_low_on_top ? join (self, node.children[1], high, first_fresh)
                                               : join (self, low, node.children[0], first_fresh);
  if (top < first_fresh)
    return add_node (self, node);
  g_array_index (self->nodes, Node, top) = node;
  return top;
}

StrataRangeVersion
strata_range_history_assign (StrataRangeHistory *self, StrataRangeVersion version, guint64 start, guint64 end,
                             guint32 value)
{
  if (end <= start)
    return version;
  if (self->nodes == NULL)
    {
      self->nodes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Node)), 1);
      self->seed = g_random_int ();
    }

  guint32 first_fresh = self->nodes->len, after = strata_range_history_find (self, version, end, NULL);
  guint32 low = keep_side (self, version, start, 0), high = keep_side (self, version, end, 1);

  low = join (self, low, add_edge (self, start, value), first_fresh);
  high = join (self, add_edge (self, end, after), high, first_fresh);
  return join (self, low, high, first_fresh);
}

guint32
strata_range_history_find (const StrataRangeHistory *self, StrataRangeVersion version, guint64 address, guint64 *end)
{
  guint32 value = STRATA_NONE;
  guint64 next = G_MAXUINT64;

  while (version != 0)
    {
      const Node *node = &g_array_index (self->nodes, Node, version);

      if (node->address <= address)
        value = node->value;
      else
        next = node->address;
      version = node->children[node->address <= address];
    }
  if (end != NULL)
    *end = next;
  return value;
}

void
strata_range_history_clear (StrataRangeHistory *self)
{
  g_clear_pointer (&self->nodes, g_array_unref);
}
