#include "analysis/filter/node.h"

FilterNode *
filter_node_new (FilterNodeType type, const char *at)
{
  FilterNode *self = g_new (FilterNode, 1);

  *self =
      (FilterNode){ type, at, at, at, .children = g_ptr_array_new_with_free_func ((GDestroyNotify) filter_node_free) };
  return self;
}

void
filter_node_free (FilterNode *self)
{
  g_ptr_array_unref (self->children);
  g_free (self->text);
  g_free (self);
}

gboolean
filter_node_is (const FilterNode *self, FilterNodeType type, const char *text)
{
  return self->type == type && g_ascii_strcasecmp (self->text, text) == 0;
}
