/* Checks the arguments of a call, and hands them to its function. */
#include "analysis/filter/functions.h"

#include <glib/gi18n-lib.h>

static gboolean
has_bare_alternatives (const char *pattern)
{
  int depth = 0;

  for (const char *p = pattern; *p != '\0'; p++)
    if (*p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '|' && depth == 0)
      return TRUE;
    else
      depth += (*p == '(' || *p == '[') - (*p == ')' || *p == ']');
  return FALSE;
}

/* gprofng puts the anchors around the pattern without parentheses. */
static gboolean
read_regex (FilterCall *call, const FilterNode *argument)
{
  g_autofree char *whole = g_strconcat ("^", argument->text, "$", NULL);

  if (has_bare_alternatives (argument->text))
    filter_source_caution (
        call->compiler->source,
        _ ("As in gprofng, \"a|b\" matches names that start with a or end with b. For whole names, write \"(a|b)\"."));
  call->regex = g_regex_new (whole, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  return call->regex != NULL
         || filter_source_fail (call->compiler->source, argument->at,
                                _ ("“%s” is not a regular expression. Write “.*” for any text, and “\\(” for “(”."),
                                argument->text);
}

static gboolean
read_argument (FilterCall *call, const FilterNode *argument, char type)
{
  gboolean is_constant = FALSE;

  if (type == 'n')
    return filter_try_constant (call->compiler, argument, &is_constant, &call->number) && is_constant;
  if (type == 'p')
    return argument->type == FILTER_NODE_NAME && filter_property_find (argument->text) != NULL;
  return argument->type == FILTER_NODE_STRING && (type == 's' || read_regex (call, argument));
}

static gboolean
read_arguments (FilterCall *call)
{
  const char *types = call->function->arguments;
  guint n_types = strcspn (types, "+"), n_given = call->node->children->len;
  const FilterNode *at = call->node;
  gboolean valid = n_given == n_types || types[n_types] == '+';

  for (guint i = 0; i < n_given && valid; i++)
    {
      at = filter_node_child (call->node, i);
      valid = read_argument (call, at, types[MIN (i, n_types - 1)]);
    }
  call->text = filter_node_child (call->node, 0)->text;
  return valid
         || filter_source_fail (call->compiler->source, at->at, _ ("Write it like this: %s(%s)."), call->function->name,
                                call->function->example);
}

static gboolean
make_call (FilterCompiler *compiler, const FilterNode *node, GArray *numbers)
{
  FilterCall call = { compiler, node, filter_function_find (node) };

  if (call.function == NULL)
    return filter_source_fail (compiler->source, node->at,
                               _ ("There is no test “%s”. Try IN_FUNCTION, IN_OBJECT, AT_LINE or FNAME."), node->text);
  if (!read_arguments (&call))
    return FALSE;
  if (call.function->expand != NULL)
    call.function->expand (&call, numbers);
  else
    call.function->emit (&call);
  g_clear_pointer (&call.regex, g_regex_unref);
  return TRUE;
}

gboolean
filter_is_list_call (const FilterNode *node)
{
  const FilterFunction *function = filter_function_find (node);

  return function != NULL && function->expand != NULL;
}

gboolean
filter_expand_list_call (FilterCompiler *self, const FilterNode *call, GArray *numbers)
{
  return make_call (self, call, numbers);
}

gboolean
filter_compile_call (FilterCompiler *self, const FilterNode *call)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (!make_call (self, call, numbers))
    return FALSE;
  if (filter_is_list_call (call))
    {
      filter_source_caution (self->source, _ ("%s is a list, of which only the first value counts here. Use IN."),
                             call->text);
      filter_emit_constant (self, numbers->len > 0 ? g_array_index (numbers, guint64, 0) : 0);
    }
  return TRUE;
}
