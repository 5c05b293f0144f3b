/* The tree of a parsed expression. Its names have not been looked up. */
#pragma once

#include "analysis/filter/operators.h"

typedef enum
{
  FILTER_NODE_NUMBER,
  FILTER_NODE_STRING,
  FILTER_NODE_NAME,
  FILTER_NODE_CALL,   /* the children are its arguments */
  FILTER_NODE_UNARY,  /* the text is its sign */
  FILTER_NODE_CHAIN,  /* children joined from left to right, each by its own op */
  FILTER_NODE_CHOICE, /* a ? b : c */
  FILTER_NODE_LIST,
  FILTER_NODE_IN,
  FILTER_NODE_SOME_IN,
  FILTER_NODE_ORDERED_IN,
} FilterNodeType;

typedef struct
{
  FilterNodeType type;
  const char *at;    /* where it starts in the source */
  const char *start; /* with its parentheses, if it has any */
  const char *end;
  FilterOperator op;
  guint64 number;
  char *text;
  GPtrArray *children;
} FilterNode;

FilterNode *filter_node_new (FilterNodeType type, const char *at);
void filter_node_free (FilterNode *self);

static inline const FilterNode *
filter_node_child (const FilterNode *self, guint index)
{
  return g_ptr_array_index (self->children, index);
}

/* Whether it is of @type and has the name @text, in either case. */
gboolean filter_node_is (const FilterNode *self, FilterNodeType type, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FilterNode, filter_node_free)
