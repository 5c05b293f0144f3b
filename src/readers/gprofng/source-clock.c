/* Decodes clock events: gprofng's ticks, and the exact spans of thread states from strata record. */
#include "format/recording-1.h"
#include "readers/gprofng/source.h"

#include <glib/gi18n-lib.h>

#define LINUX_CPU_STATE 10
#define KERNEL_CPU_STATE 11

enum
{
  MSTATE,
  NTICK,
  REASON,
  LOCKADDR,
};

static const StrataActivity reasons[STRATA_N_REASONS] = {
  [STRATA_REASON_MUTEX] = STRATA_ACTIVITY_LOCK_MUTEX,  [STRATA_REASON_CONDITION] = STRATA_ACTIVITY_LOCK_CONDITION,
  [STRATA_REASON_JOIN] = STRATA_ACTIVITY_LOCK_JOIN,    [STRATA_REASON_DISK] = STRATA_ACTIVITY_SLEEP_DISK,
  [STRATA_REASON_PIPE] = STRATA_ACTIVITY_SLEEP_PIPE,   [STRATA_REASON_TIMER] = STRATA_ACTIVITY_SLEEP_TIMER,
  [STRATA_REASON_CHILD] = STRATA_ACTIVITY_SLEEP_CHILD,
};

typedef struct
{
  gint64 unit; /* ns for each count of NTICK */
  gboolean has_states;
  gboolean has_spans; /* NTICK is an exact length that ends at the event's time */
} Clock;

static gpointer
prepare (StrataExperiment *experiment)
{
  Clock *clock = g_new0 (Clock, 1);
  StrataProcess *process = strata_experiment_get_process (experiment);

  clock->unit = 1000 * strata_log_get_number (experiment->log, "profile.ptimer", 0);
  clock->has_states = strata_experiment_has_states (experiment);
  process->has_spans = clock->has_spans = clock->has_states && clock->unit == 1000;
  process->has_timer_ticks = TRUE;
  process->tick = clock->has_spans ? 0 : MAX (clock->unit, 0);
  if (clock->has_states)
    strata_experiment_mark_kind_measured (experiment, STRATA_KIND_CLOCK);
  strata_experiment_set_measured (experiment, "totalcpu", TRUE);
  /* Linux does not tell traps from system time, and only Strata's recorder gives reasons. */
  if (strata_experiment_has_strata_events (experiment))
    strata_experiment_set_measured (experiment, "trap", FALSE);
  for (guint reason = STRATA_REASON_NONE + 1;
       reason < STRATA_N_REASONS && !strata_experiment_has_strata_events (experiment); reason++)
    strata_experiment_set_measured (experiment, strata_activities[reasons[reason]].id, FALSE);
  return clock;
}

static StrataActivity
find_activity (StrataState state, gint64 reason)
{
  if (reason > STRATA_REASON_NONE && reason < STRATA_N_REASONS && strata_activities[reasons[reason]].state == state)
    return reasons[reason];
  return strata_state_to_activity (state);
}

static gboolean
decode (StrataDecoder *decoder)
{
  const Clock *clock = decoder->context;
  gint64 state = decoder->values[MSTATE], weight;
  gint64 last_state = clock->has_states ? STRATA_STATE_STOPPED : STRATA_STATE_TRAP;
  gboolean is_cpu = state == LINUX_CPU_STATE || state == KERNEL_CPU_STATE;

  if (state < 0 || (state > last_state && !is_cpu) || clock->unit <= 0
      || __builtin_mul_overflow (decoder->values[NTICK], clock->unit, &weight) || weight < 0
      || weight - clock->unit > decoder->time - decoder->earliest)
    return FALSE;
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_TYPE, state);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_CATEGORY,
                            is_cpu || !clock->has_states ? STRATA_ACTIVITY_CPU
                                                         : find_activity (state, decoder->values[REASON]));
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_ADDRESS, decoder->values[LOCKADDR]);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_AMOUNT, clock->has_spans ? 0 : weight);
  strata_chunk_builder_set (decoder->builder, STRATA_FIELD_DURATION, clock->has_spans ? weight : 0);
  return TRUE;
}

static void
complete (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces)
{
  G_STATIC_ASSERT (STRATA_N_ACTIVITIES <= 8 * sizeof experiment->activities);
  gint64 amounts[STRATA_CHUNK_SIZE], activities[STRATA_CHUNK_SIZE];

  for (guint i = 0; i < n_pieces; i++)
    for (guint j = 0; j < pieces[i].chunks->len; j++)
      {
        const StrataChunk *chunk = pieces[i].chunks->pdata[j];

        strata_chunk_read (chunk, STRATA_FIELD_AMOUNT, amounts);
        strata_chunk_read (chunk, STRATA_FIELD_CATEGORY, activities);
        for (guint row = 0; row < chunk->n_events; row++)
          {
            experiment->ticked = MIN (experiment->ticked + amounts[row], G_MAXINT64 / 4);
            experiment->activities |= 1u << activities[row];
          }
      }
}

const StrataSource strata_clock_source = {
  .kind = STRATA_KIND_CLOCK,
  .declaration = "profile",
  .file = "profile",
  .types = { 8 },
  .loss = N_ ("CPU time and thread states by function and thread may be too low."),
  .field_names = { "MSTATE", "NTICK", "REASON", "LOCKADDR" },
  .n_required = 2,
  .fields = STRATA_FIELD_BIT (STRATA_FIELD_TYPE) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)
            | STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_ADDRESS),
  .prepare = prepare,
  .decode = decode,
  .complete = complete,
};
