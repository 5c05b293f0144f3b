/* Random expressions against a naive evaluator, which takes one event at a time and knows nothing of chunks. */
#include "outcome.h"

#define N_EVENTS 240
#define N_EXPRESSIONS 4000

typedef struct
{
  guint64 number;
  enum
  {
    KNOWN,
    UNDEFINED,
    ABSENT
  } state;
} Value;

/* An expression, with its value for every event. */
typedef struct
{
  char *text;
  Value values[N_EVENTS];
} Term;

typedef struct
{
  StrataProfile *profile;
  GRand *rand;
  TestEvent events[N_EVENTS]; /* the first half are I/O, the rest heap */
  gboolean own_names_only;
} World;

static guint
pick (World *world, guint n)
{
  return g_rand_int_range (world->rand, 0, (gint32) n);
}

/* Short chunks of narrow ranges, so that their bounds often settle a filter. */
static void
world_init (World *world)
{
  *world = (World){ test_profile_new (), g_rand_new_with_seed (7) };
  for (guint start = 0, n = 8; start < N_EVENTS; start += n)
    {
      guint base = pick (world, 3), spread = 1 + pick (world, 2);

      for (guint i = start; i < start + n; i++)
        world->events[i] =
            TEST_EVENT (F (TIME) = i / 20, F (THREAD) = base + pick (world, spread),
                        F (AMOUNT) = 3 * base + pick (world, 4), F (FD) = (gint64) pick (world, 3) - base,
                        F (DESCRIPTOR) = pick (world, spread + 1), F (LEAKED) = pick (world, spread));
      test_profile_add_events (world->profile, start < N_EVENTS / 2 ? STRATA_KIND_IO : STRATA_KIND_HEAP,
                               world->events + start, n);
    }
  strata_profile_find_events (world->profile, STRATA_KIND_HEAP)->fields &= ~STRATA_FIELD_BIT (STRATA_FIELD_DESCRIPTOR);
}

static void
world_clear (World *world)
{
  strata_profile_unref (world->profile);
  g_rand_free (world->rand);
}

static void
make_leaf (World *world, Term *term)
{
  static const char *const names[] = { "TSTAMP", "THRID", "DESCRIPTOR", "(FILE == 'b')", "IONBYTE", "IOFD", "HLEAKED" };
  guint n_names = world->own_names_only ? 4 : G_N_ELEMENTS (names), which = pick (world, n_names + 3);
  guint constant = pick (world, 8);

  term->text = which < n_names ? g_strdup (names[which]) : g_strdup_printf ("%u", constant);
  for (guint i = 0; i < N_EVENTS; i++)
    {
      const gint64 *fields = world->events[i].fields;
      gboolean io = i < N_EVENTS / 2;
      const Value values[] = {
        { fields[STRATA_FIELD_TIME] },
        { fields[STRATA_FIELD_THREAD] + 1 },
        { fields[STRATA_FIELD_DESCRIPTOR], io ? KNOWN : ABSENT },
        { io && fields[STRATA_FIELD_DESCRIPTOR] == 1 },
        { fields[STRATA_FIELD_AMOUNT], io ? KNOWN : UNDEFINED },
        { fields[STRATA_FIELD_FD], io ? KNOWN : UNDEFINED },
        { fields[STRATA_FIELD_LEAKED], io ? UNDEFINED : KNOWN },
      };

      term->values[i] = which < n_names ? values[which] : (Value){ constant };
    }
}

static Value
as_truth (Value value)
{
  return value.state == ABSENT ? (Value){ 0 } : (Value){ value.number != 0, value.state };
}

static Value
either (Value a, Value b)
{
  if ((a.state == KNOWN && a.number) || (b.state == KNOWN && b.number))
    return (Value){ 1 };
  return (Value){ 0, MAX (a.state, b.state) };
}

static Value
negate (Value value)
{
  return (Value){ !as_truth (value).number, as_truth (value).state };
}

/* A, B and C stand for operands. */
static const char *const forms[] = { "(A == B)", "(A != B)", "(A < B)",     "(A >= B)", "(A IN (2, 5, 3))",
                                     "(A + B)",  "(A - B)",  "(A / B)",     "(A ^ B)",  "(A + B * C)",
                                     "(A && B)", "(A || B)", "(A ? B : C)", "!A",       "(A || B && C)" };

static Value
apply_form (guint form, Value a, Value b, Value c)
{
  guint64 x = a.number, y = b.number;
  guint state = MAX (a.state, b.state);
  Value any = either (as_truth (a), as_truth (b));
  const Value results[G_N_ELEMENTS (forms)] = {
    as_truth ((Value){ x == y, state }),
    as_truth ((Value){ x != y, state }),
    as_truth ((Value){ x < y, state }),
    as_truth ((Value){ x >= y, state }),
    as_truth ((Value){ x == 2 || x == 5 || x == 3, a.state }),
    { x + y, state },
    { x - y, state },
    { y == 0 ? 0 : x / y, state },
    { x ^ y, state },
    { (x + y) * c.number, MAX (state, c.state) },
    negate (either (negate (a), negate (b))),
    any,
    a.state == UNDEFINED  ? a
    : as_truth (a).number ? b
                          : c,
    negate (a),
    negate (either (negate (any), negate (c))),
  };

  return results[form];
}

static Term *
make_term (World *world, guint depth)
{
  Term *term = g_new (Term, 1);

  if (depth == 0)
    {
      make_leaf (world, term);
      return term;
    }

  guint form = pick (world, G_N_ELEMENTS (forms));
  Term *operands[3];
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < 3; i++)
    operands[i] = make_term (world, pick (world, depth));
  for (const char *p = forms[form]; *p != '\0'; p++)
    if (*p >= 'A' && *p <= 'C')
      g_string_append (text, operands[*p - 'A']->text);
    else
      g_string_append_c (text, *p);
  term->text = g_string_free (text, FALSE);
  for (guint i = 0; i < N_EVENTS; i++)
    term->values[i] = apply_form (form, operands[0]->values[i], operands[1]->values[i], operands[2]->values[i]);
  for (guint i = 0; i < 3; i++)
    {
      g_free (operands[i]->text);
      g_free (operands[i]);
    }
  return term;
}

/* The terms have gprofng's precedence, so this also shows that spelling a filter out keeps its meaning. */
static char *
get_outcome (StrataProfile *profile, const char *text)
{
  g_autofree char *spelt_out = strata_filter_spell_out (text);

  return test_filter_outcome (profile, spelt_out);
}

static void
test_agrees_with_naive_evaluator (void)
{
  World world;
  guint n_mixed = 0;

  world_init (&world);
  for (guint round = 0; round < N_EXPRESSIONS; round++)
    {
      g_autofree Term *term = make_term (&world, 1 + round % 5);
      g_autofree char *text = term->text;
      g_autofree char *outcome = get_outcome (world.profile, text);

      for (guint i = 0; i < N_EVENTS; i++)
        if ((outcome[i] == '1') != (term->values[i].state == UNDEFINED || as_truth (term->values[i]).number))
          g_error ("%s gives %c for event %u", text, outcome[i], i);
      n_mixed += strchr (outcome, '0') != NULL && strchr (outcome, '1') != NULL;
    }
  g_assert_cmpuint (n_mixed, >, N_EXPRESSIONS / 3);
  world_clear (&world);
}

static void
test_negation_is_the_rest (void)
{
  World world;

  world_init (&world);
  world.own_names_only = TRUE;
  for (guint round = 0; round < N_EXPRESSIONS / 4; round++)
    {
      g_autofree Term *term = make_term (&world, round % 5);
      g_autofree char *text = term->text;
      g_autofree char *negated = g_strdup_printf ("!(%s)", text);
      g_autofree char *kept = get_outcome (world.profile, text);
      g_autofree char *rest = get_outcome (world.profile, negated);

      for (guint i = 0; i < N_EVENTS; i++)
        if (kept[i] == rest[i])
          g_error ("%s and its negation both give %c for event %u", text, kept[i], i);
    }
  world_clear (&world);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/agrees-with-naive-evaluator", test_agrees_with_naive_evaluator);
  g_test_add_func ("/filter/negation-is-the-rest", test_negation_is_the_rest);
  return g_test_run ();
}
