#include "profile/kinds.h"

#include <glib/gi18n-lib.h>

#define FIELD(name) STRATA_FIELD_BIT (STRATA_FIELD_##name)
#define CATEGORIES(table) .categories = (table), .n_categories = G_N_ELEMENTS (table)

const StrataTerm strata_states[] = {
  { "user", N_ ("User CPU") },
  { "system", N_ ("System CPU") },
  { "trap", N_ ("Trap CPU") },
  { "textpfault", N_ ("Text Page Fault") },
  { "datapfault", N_ ("Data Page Fault") },
  { "kernelpfault", N_ ("Kernel Page Fault") },
  { "lock", N_ ("User Lock") },
  { "sleep", N_ ("Sleep") },
  { "wait", N_ ("Wait CPU") },
  { "stop", N_ ("Stopped") },
};

/* Running is green, waiting for a lock vermilion, sleeping violet and waiting for a CPU yellow. Idle waiting fades
 * towards the background. */
const StrataCategory strata_activities[] = {
  { "cpu", N_ ("CPU"), { 0x2fb089ff, 0x3cc49aff }, STRATA_STATE_USER },
  { "user", N_ ("User CPU"), { 0x2fb089ff, 0x3cc49aff }, STRATA_STATE_USER },
  { "system", N_ ("System CPU"), { 0x0b6650ff, 0x168065ff }, STRATA_STATE_SYSTEM },
  { "trap", N_ ("Trap CPU"), { 0xa5e0c5ff, 0xa5e0c5ff }, STRATA_STATE_TRAP },
  { "textpfault", N_ ("Text Page Fault"), { 0xc9a877ff, 0xdcc298ff }, STRATA_STATE_TEXT_FAULT },
  { "datapfault", N_ ("Data Page Fault"), { 0x8a6234ff, 0xab7f4aff }, STRATA_STATE_DATA_FAULT },
  { "kernelpfault", N_ ("Kernel Page Fault"), { 0x503416ff, 0x785428ff }, STRATA_STATE_KERNEL_FAULT },
  { "lock", N_ ("User Lock"), { 0xe0641eff, 0xe86f2aff }, STRATA_STATE_LOCK },
  { "lockmutex", N_ ("Lock: Mutex"), { 0xe0641eff, 0xe86f2aff }, STRATA_STATE_LOCK },
  { "lockcond", N_ ("Lock: Condition"), { 0xf5bd9cff, 0x80492bff }, STRATA_STATE_LOCK, .is_idle = TRUE },
  { "lockjoin", N_ ("Lock: Join"), { 0xf7dfd2ff, 0x523a2eff }, STRATA_STATE_LOCK, .is_idle = TRUE },
  { "sleep", N_ ("Sleep"), { 0xaea8e0ff, 0x6b64a8ff }, STRATA_STATE_SLEEP },
  { "sleepdisk", N_ ("Sleep: Disk"), { 0x6247b8ff, 0xb3a0ffff }, STRATA_STATE_SLEEP },
  { "sleeppipe", N_ ("Sleep: Pipe or Socket"), { 0x9582dbff, 0x8572d1ff }, STRATA_STATE_SLEEP },
  { "sleeptimer", N_ ("Sleep: Timer"), { 0xcecbedff, 0x4a4673ff }, STRATA_STATE_SLEEP, .is_idle = TRUE },
  { "sleepchild", N_ ("Sleep: Child"), { 0xe3e1f3ff, 0x38364fff }, STRATA_STATE_SLEEP, .is_idle = TRUE },
  { "wait", N_ ("Wait CPU"), { 0xf5cf3dff, 0xf5d650ff }, STRATA_STATE_WAIT_CPU },
  { "stop", N_ ("Stopped"), { 0x4d5159ff, 0xc4c7ceff }, STRATA_STATE_STOPPED },
};

const StrataCategory strata_operations[] = {
  { "read", N_ ("Read"), { 0x56b4e9ff, 0x8ad2f7ff } },   { "write", N_ ("Write"), { 0x1a56b0ff, 0x3578e0ff } },
  { "open", N_ ("Open"), { 0x7d8594ff, 0xa5adbaff } },   { "close", N_ ("Close"), { 0xb4bac4ff, 0x6c727dff } },
  { "other", N_ ("Other"), { 0xb3a58cff, 0x998c73ff } }, { "sync", N_ ("Sync"), { 0xd874aeff, 0xe083b9ff } },
  { "error", N_ ("Error"), { 0xb3001bff, 0xff4d5eff } },
};

const StrataCategory strata_heap_events[] = {
  { "freed", N_ ("Allocation"), { 0x2a9db0ff, 0x3fb8ccff } },
  { "leaked", N_ ("Leak"), { 0x8c2d5aff, 0xe68ab5ff } },
  { "release", N_ ("Release"), { 0xc9ccd2ff, 0x55585fff } },
  { "failure", N_ ("Failed Allocation"), { 0xb3001bff, 0xff4d5eff } },
};

const StrataKindInfo strata_kinds[] = {
  [STRATA_KIND_CLOCK] = {
    "clock", N_ ("Clock"), CATEGORIES (strata_activities),
    .shown_fields = FIELD (DURATION) | FIELD (AMOUNT), .amount_unit = STRATA_UNIT_NS,
    .track_height = 18, .least_fill = 0.12,
    .priority = 1,
  },
  [STRATA_KIND_IO] = {
    "io", N_ ("I/O"), CATEGORIES (strata_operations), .is_call = TRUE,
    .shown_fields = FIELD (DURATION) | FIELD (AMOUNT), .amount_unit = STRATA_UNIT_BYTES,
    .track_height = 11, .least_fill = 0.5,
    .priority = 2, .default_view = "files", .stack_view = "io-stacks", .size_view = "io-sizes",
    .advice = N_ ("Record again without “--no-io”."),
  },
  [STRATA_KIND_HEAP] = {
    "heap", N_ ("Heap"), CATEGORIES (strata_heap_events), .is_call = TRUE,
    .shown_fields = FIELD (LIFETIME) | FIELD (AMOUNT) | FIELD (ADDRESS), .amount_unit = STRATA_UNIT_BYTES,
    .track_height = 4, .least_fill = 1,
    .priority = 4, .stack_view = "heap", .size_view = "heap-sizes",
    .advice = N_ ("Record again with “strata record --heap”."),
  },
  [STRATA_KIND_WAIT] = {
    "wait", N_ ("Lock Waits"), .event_title = N_ ("Lock Wait"), .is_call = TRUE,
    .shown_fields = FIELD (DURATION) | FIELD (ADDRESS),
    .track_height = 6, .least_fill = 0.5, .colors = { 0xa3320bff, 0xc4502bff },
    .priority = 3, .stack_view = "wait-stacks",
  },
  [STRATA_KIND_COUNTER] = {
    "counter", N_ ("Hardware Counters"), .has_own_metrics = TRUE,
    .shown_fields = FIELD (AMOUNT),
    .track_height = 6, .least_fill = 1, .colors = { 0x8a8a2aff, 0xb8b84aff },
    .priority = 5,
  },
  [STRATA_KIND_VALUE] = {
    "value", N_ ("Summed Values"), .has_own_metrics = TRUE,
    .shown_fields = FIELD (AMOUNT),
    .track_height = 6, .least_fill = 1, .colors = { 0x3584e4ff, 0x62a0eaff },
    .priority = 6,
  },
  [STRATA_KIND_TRACE] = {
    "trace", N_ ("Trace"), .has_own_metrics = TRUE,
    .shown_fields = FIELD (DURATION) | FIELD (AMOUNT),
    .track_height = 16, .least_fill = 0.7, .colors = { 0x3584e4ff, 0x62a0eaff },
    .priority = 7,
  },
};

G_STATIC_ASSERT (G_N_ELEMENTS (strata_kinds) == STRATA_N_KINDS);
G_STATIC_ASSERT (STRATA_N_KINDS < 8 * sizeof (StrataKinds));

StrataKind
strata_kinds_choose (StrataKinds kinds)
{
  StrataKind best = STRATA_N_KINDS;

  for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
    if ((kinds & STRATA_KIND_BIT (kind))
        && (best == STRATA_N_KINDS || strata_kinds[kind].priority < strata_kinds[best].priority))
      best = kind;
  return best;
}

const StrataCategory *
strata_kind_get_category (StrataKind kind, guint category)
{
  const StrataKindInfo *info = &strata_kinds[kind];

  g_assert (info->categories == NULL || category < info->n_categories);
  return info->categories != NULL ? &info->categories[category] : NULL;
}

StrataActivity
strata_state_to_activity (StrataState state)
{
  StrataActivity activity = STRATA_ACTIVITY_USER;

  g_assert (state < STRATA_N_STATES);
  while (strata_activities[activity].state != state)
    activity++;
  return activity;
}
