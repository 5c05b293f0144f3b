/* Seeded profiles that sum runs of different kinds, random questions to ask of them, and the answers, found by looking
 * at one event and one millisecond at a time. All times are whole milliseconds, so events often end right on an edge.
 */
#pragma once

#include "support/profiles.h"

typedef struct
{
  StrataKind kind;
  guint32 process;
  TestEvent event;
  gboolean is_in_walk; /* that function is on its stack */
} MixedEvent;

typedef struct
{
  StrataProfile *profile;
  GArray *events;     /* MixedEvent */
  GArray *unmeasured; /* for each process, the StrataKinds that it did not record */
} Mixed;

/* With @only_spans every run is like one by strata record; else some are like gprofng's. */
Mixed *mixed_new (guint32 seed, gboolean only_spans);
void mixed_free (Mixed *self);
gboolean mixed_measures (const Mixed *self, guint32 process, const StrataMetric *metric);

#define MIXED_MAX_TESTS 2

typedef struct
{
  guint type;
  gint64 number;
  gboolean negated;
} MixedTest;

typedef struct
{
  StrataQuery *query;
  MixedTest tests[MIXED_MAX_TESTS]; /* all must hold */
  guint n_tests;
  gboolean hides_idle;
} MixedQuestion;

void mixed_ask (const Mixed *self, GRand *rand, MixedQuestion *question);
void mixed_question_clear (MixedQuestion *question);
/* Over the processes that measured it. */
gint64 mixed_sum (const Mixed *self, const MixedQuestion *question, const StrataMetric *metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mixed, mixed_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MixedQuestion, mixed_question_clear)
