#include "analysis/table/formula.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_NESTING 200

static double
add (double a, double b)
{
  return a + b;
}

static double
subtract (double a, double b)
{
  return a - b;
}

static double
multiply (double a, double b)
{
  return a * b;
}

static double
divide (double a, double b)
{
  return b != 0 ? a / b : NAN;
}

static double
negate (double a)
{
  return -a;
}

typedef struct
{
  const char *name;
  double (*binary) (double, double);
  double (*unary) (double);
  guint level; /* of an operator; higher binds tighter */
} Operation;

#define POWER_LEVEL 3

static const Operation operators[] = { { "+", add, NULL, 1 },
                                       { "-", subtract, NULL, 1 },
                                       { "*", multiply, NULL, 2 },
                                       { "/", divide, NULL, 2 },
                                       { "^", pow, NULL, POWER_LEVEL } };
static const Operation functions[] = {
  { "min", fmin }, { "max", fmax }, { "abs", NULL, fabs }, { "sqrt", NULL, sqrt }, { "log", NULL, log }
};
static const Operation negation = { "-", NULL, negate };

/* A formula is a list of steps in postfix order. A step applies an operation, or else pushes an input or a constant. */
typedef struct
{
  const Operation *operation;
  int input; /* an index into the inputs, or -1 for the constant */
  double constant;
} Step;

struct _StrataFormula
{
  GArray *steps;
  GArray *inputs;
};

typedef struct
{
  StrataFormula *formula;
  const char *text;
  const char *at;
  guint nesting;
  GError **error;
} Parser;

static gboolean parse_expression (Parser *parser, guint level);

static gboolean
fail (const Parser *parser, const char *expected)
{
  g_set_error (parser->error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The formula needs %s at column %ld."), expected,
               g_utf8_strlen (parser->text, parser->at - parser->text) + 1);
  return FALSE;
}

static gboolean
accept (Parser *parser, char character)
{
  while (g_ascii_isspace (*parser->at))
    parser->at++;
  if (*parser->at != character)
    return FALSE;
  parser->at += character != '\0';
  return TRUE;
}

static gboolean
expect (Parser *parser, char character)
{
  g_autofree char *quoted = g_strdup_printf ("“%c”", character);

  return accept (parser, character) || fail (parser, quoted);
}

static gboolean
emit (Parser *parser, Step step)
{
  g_array_append_val (parser->formula->steps, step);
  return TRUE;
}

static char *
parse_name (Parser *parser)
{
  gboolean quoted = accept (parser, '"');
  const char *start = parser->at;

  while (quoted ? *parser->at != '"' && *parser->at != '\0'
                : g_ascii_isalnum (*parser->at) || *parser->at == '_' || *parser->at == '.')
    parser->at++;

  gsize length = parser->at - start;
  if (length == 0)
    fail (parser, _ ("a number or a metric"));
  return length > 0 && (!quoted || expect (parser, '"')) ? g_strndup (start, length) : NULL;
}

static gboolean
emit_input (Parser *parser, const char *name, gboolean total)
{
  StrataFormulaInput input = { g_strdup (name), total };

  g_array_append_val (parser->formula->inputs, input);
  return emit (parser, (Step){ .input = (int) parser->formula->inputs->len - 1 });
}

static gboolean
parse_call (Parser *parser, const char *name)
{
  if (g_ascii_strcasecmp (name, "sum") == 0)
    {
      g_autofree char *metric = parse_name (parser);

      return metric != NULL && emit_input (parser, metric, TRUE) && expect (parser, ')');
    }
  for (const Operation *function = functions; function < functions + G_N_ELEMENTS (functions); function++)
    if (g_ascii_strcasecmp (name, function->name) == 0)
      return parse_expression (parser, 1)
             && (function->unary != NULL || (expect (parser, ',') && parse_expression (parser, 1)))
             && expect (parser, ')') && emit (parser, (Step){ function });

  g_set_error (parser->error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("“%s” is not a function: use min, max, abs, sqrt, log or sum. A metric with “(” in its name goes in "
                  "double quotes."),
               name);
  return FALSE;
}

static gboolean
parse_term (Parser *parser)
{
  if (accept (parser, '-'))
    return parse_expression (parser, POWER_LEVEL) && emit (parser, (Step){ &negation });
  if (accept (parser, '('))
    return parse_expression (parser, 1) && expect (parser, ')');
  if (g_ascii_isdigit (*parser->at) || (*parser->at == '.' && g_ascii_isdigit (parser->at[1])))
    return emit (parser, (Step){ .input = -1, .constant = g_ascii_strtod (parser->at, (char **) &parser->at) });

  g_autofree char *name = parse_name (parser);
  if (name == NULL)
    return FALSE;
  return accept (parser, '(') ? parse_call (parser, name) : emit_input (parser, name, FALSE);
}

static const Operation *
accept_operator (Parser *parser, guint level)
{
  for (guint i = 0; i < G_N_ELEMENTS (operators); i++)
    if (operators[i].level >= level && accept (parser, *operators[i].name))
      return &operators[i];
  return NULL;
}

static gboolean
parse_expression (Parser *parser, guint level)
{
  if (++parser->nesting > MAX_NESTING)
    {
      g_set_error (parser->error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The formula is nested more than %d deep."),
                   MAX_NESTING);
      return FALSE;
    }
  if (!parse_term (parser))
    return FALSE;
  for (const Operation *found; (found = accept_operator (parser, level)) != NULL;)
    if (!parse_expression (parser, MIN (found->level + 1, POWER_LEVEL)) || !emit (parser, (Step){ found }))
      return FALSE;
  parser->nesting--;
  return TRUE;
}

static void
input_clear (gpointer input)
{
  g_free (((StrataFormulaInput *) input)->name);
}

StrataFormula *
strata_formula_parse (const char *text, GError **error)
{
  g_autoptr (StrataFormula) self = g_new0 (StrataFormula, 1);
  Parser parser = { self, text, text, 0, error };

  self->steps = g_array_new (FALSE, FALSE, sizeof (Step));
  self->inputs = g_array_new (FALSE, FALSE, sizeof (StrataFormulaInput));
  g_array_set_clear_func (self->inputs, input_clear);
  if (!parse_expression (&parser, 1) || !(accept (&parser, '\0') || fail (&parser, _ ("an operator"))))
    return NULL;
  return g_steal_pointer (&self);
}

void
strata_formula_free (StrataFormula *self)
{
  g_array_unref (self->steps);
  g_array_unref (self->inputs);
  g_free (self);
}

const GArray *
strata_formula_get_inputs (const StrataFormula *self)
{
  return self->inputs;
}

double
strata_formula_evaluate (const StrataFormula *self, const double *inputs)
{
  /* Each level of nesting holds at most two operands. */
  double stack[2 * MAX_NESTING + 2];
  double *top = stack;

  *top = 0;
  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);

      if (step->operation == NULL)
        *++top = step->input >= 0 ? inputs[step->input] : step->constant;
      else if (step->operation->unary != NULL)
        *top = step->operation->unary (*top);
      else if (top > stack)
        {
          top--;
          *top = step->operation->binary (top[0], top[1]);
        }
      if (!isfinite (*top))
        return NAN;
    }
  return *top;
}
