#include "analysis/filter/parser.h"

#include "analysis/filter/ambiguities.h"

#include <glib/gi18n-lib.h>

/* After an error every token is FILTER_TOKEN_END, so the functions below stop by themselves. They always return a
 * node. */
typedef struct
{
  FilterSource *source;
  FilterToken token;
  const char *read_up_to; /* the end of the token before */
  guint nesting;
} Parser;

static FilterNode *parse_membership (Parser *parser);
static FilterNode *parse_choice (Parser *parser);

static FilterNode *
node_new_above (FilterNodeType type, FilterNode *first)
{
  FilterNode *self = filter_node_new (type, first->at);

  self->start = first->start;
  g_ptr_array_add (self->children, first);
  return self;
}

static FilterNode *
end_node (const Parser *parser, FilterNode *node)
{
  node->end = parser->read_up_to;
  return node;
}

static void
advance (Parser *parser)
{
  parser->read_up_to = parser->token.end;
  parser->token = filter_token_read (parser->source, parser->token.end);
}

static gboolean
take (Parser *parser, const char *text)
{
  if (!filter_token_is (&parser->token, text))
    return FALSE;
  advance (parser);
  return TRUE;
}

static void
fail_expecting (Parser *parser, const char *wanted)
{
  g_autofree char *found = g_strndup (parser->token.start, MIN (parser->token.end - parser->token.start, 40));

  if (parser->token.type == FILTER_TOKEN_END)
    filter_source_fail (parser->source, parser->token.start, _ ("Expected %s, but the filter ends here."), wanted);
  else
    filter_source_fail (parser->source, parser->token.start, _ ("Expected %s, but found “%s”."), wanted, found);
  advance (parser);
}

static void
expect (Parser *parser, const char *text)
{
  if (take (parser, text))
    return;

  g_autofree char *quoted = g_strdup_printf (_ ("“%s”"), text);
  fail_expecting (parser, quoted);
}

static FilterNode *
parse_nested (Parser *parser, FilterNode *(*parse) (Parser *parser))
{
  if (++parser->nesting > FILTER_MAX_NESTING)
    {
      filter_source_fail (parser->source, parser->token.start, _ ("A filter can nest at most %d levels deep."),
                          FILTER_MAX_NESTING);
      advance (parser);
    }

  FilterNode *node = parse (parser);
  parser->nesting--;
  return node;
}

static FilterNode *
take_node (Parser *parser, FilterNodeType type)
{
  FilterNode *node = filter_node_new (type, parser->token.start);

  node->number = parser->token.number;
  node->text = filter_token_dup_text (&parser->token);
  advance (parser);
  return node;
}

static FilterNode *
parse_word (Parser *parser)
{
  FilterNode *node = take_node (parser, FILTER_NODE_NAME);

  if (filter_node_is (node, FILTER_NODE_NAME, "TRUE") || filter_node_is (node, FILTER_NODE_NAME, "FALSE"))
    {
      node->number = filter_node_is (node, FILTER_NODE_NAME, "TRUE");
      node->type = FILTER_NODE_NUMBER;
    }
  else if (take (parser, "("))
    {
      node->type = FILTER_NODE_CALL;
      do
        g_ptr_array_add (node->children, parse_nested (parser, parse_choice));
      while (take (parser, ","));
      expect (parser, ")");
    }
  return node;
}

static FilterNode *
parse_term (Parser *parser)
{
  const FilterToken *token = &parser->token;
  const char *start = token->start;
  FilterNode *node;

  if (token->type == FILTER_TOKEN_NUMBER || token->type == FILTER_TOKEN_STRING)
    return take_node (parser, token->type == FILTER_TOKEN_NUMBER ? FILTER_NODE_NUMBER : FILTER_NODE_STRING);
  if (token->type == FILTER_TOKEN_WORD)
    return parse_word (parser);

  if (filter_token_is (token, "-") || filter_token_is (token, "!") || filter_token_is (token, "~"))
    {
      node = take_node (parser, FILTER_NODE_UNARY);
      g_ptr_array_add (node->children, parse_nested (parser, parse_term));
    }
  else if (take (parser, "("))
    {
      node = parse_nested (parser, parse_membership);
      expect (parser, ")");
      node->start = start;
    }
  else
    {
      node = filter_node_new (FILTER_NODE_NUMBER, token->start);
      fail_expecting (parser, _ ("a name, a number or “(”"));
    }
  return node;
}

static gboolean
find_operator (const Parser *parser, FilterLevel level, FilterOperator *op)
{
  for (*op = 0; *op < FILTER_N_OPERATORS; ++*op)
    if (filter_operators[*op].level == level && filter_token_is (&parser->token, filter_operators[*op].symbol))
      return TRUE;
  return FALSE;
}

static FilterNode *
parse_chain (Parser *parser, FilterLevel level)
{
  if (level == FILTER_N_LEVELS)
    return end_node (parser, parse_term (parser));

  FilterNode *node = parse_chain (parser, level + 1);
  FilterOperator op;

  if (!find_operator (parser, level, &op))
    return node;
  for (node = node_new_above (FILTER_NODE_CHAIN, node); find_operator (parser, level, &op);)
    {
      if (level == FILTER_LEVEL_COMPARISON && node->children->len > 1)
        filter_source_fail (parser->source, parser->token.start,
                            _ ("Comparisons cannot follow one another. Join them with “&&”."));
      advance (parser);

      FilterNode *operand = parse_chain (parser, level + 1);
      operand->op = op;
      g_ptr_array_add (node->children, operand);
    }
  filter_check_precedence (parser->source, end_node (parser, node));
  return node;
}

static FilterNode *
parse_choice (Parser *parser)
{
  FilterNode *node = parse_chain (parser, FILTER_LEVEL_LOGIC);

  if (take (parser, "?"))
    {
      node = node_new_above (FILTER_NODE_CHOICE, node);
      g_ptr_array_add (node->children, parse_nested (parser, parse_membership));
      expect (parser, ":");
      g_ptr_array_add (node->children, parse_nested (parser, parse_choice));
    }
  return end_node (parser, node);
}

static FilterNode *
parse_list (Parser *parser)
{
  FilterNode *node = parse_choice (parser);

  if (filter_token_is (&parser->token, ","))
    node = node_new_above (FILTER_NODE_LIST, node);
  while (take (parser, ","))
    g_ptr_array_add (node->children, parse_choice (parser));
  return end_node (parser, node);
}

static FilterNode *
parse_membership (Parser *parser)
{
  FilterNode *node = parse_list (parser);
  FilterNodeType type = take (parser, "SOME")      ? FILTER_NODE_SOME_IN
                        : take (parser, "ORDERED") ? FILTER_NODE_ORDERED_IN
                                                   : FILTER_NODE_IN;

  if (type == FILTER_NODE_IN && !filter_token_is (&parser->token, "IN"))
    return node;
  expect (parser, "IN");
  node = node_new_above (type, node);
  g_ptr_array_add (node->children, parse_list (parser));
  if (filter_token_is (&parser->token, "IN") || filter_token_is (&parser->token, "SOME")
      || filter_token_is (&parser->token, "ORDERED"))
    filter_source_fail (parser->source, parser->token.start, _ ("Put each IN test in parentheses of its own."));
  filter_check_membership (parser->source, end_node (parser, node));
  return node;
}

FilterNode *
filter_parse (FilterSource *source)
{
  Parser parser = { source, filter_token_read (source, source->text) };
  g_autoptr (FilterNode) root = NULL;

  if (parser.token.type == FILTER_TOKEN_END)
    {
      root = filter_node_new (FILTER_NODE_NUMBER, source->text);
      root->number = 1;
    }
  else
    root = parse_membership (&parser);

  if (parser.token.type != FILTER_TOKEN_END)
    fail_expecting (&parser, _ ("an operator such as “&&”"));
  return source->error == NULL ? g_steal_pointer (&root) : NULL;
}
