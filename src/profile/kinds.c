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
 * towards the background. Within the states, the calls and the heap, colors differ in lightness, so that they can be
 * told apart in gray too. */
const StrataCategory strata_activities[] = {
  { "cpu", N_ ("CPU"), { 0x2baf86ff, 0x48c59bff }, STRATA_STATE_USER },
  { "user", N_ ("User CPU"), { 0x2baf86ff, 0x48c59bff }, STRATA_STATE_USER },
  { "system", N_ ("System CPU"), { 0x086e54ff, 0x137359ff }, STRATA_STATE_SYSTEM },
  { "trap", N_ ("Trap CPU"), { 0x93cdb1ff, 0xa3dec2ff }, STRATA_STATE_TRAP },
  { "textpfault", N_ ("Text Page Fault"), { 0x8c6a2bff, 0xc29a59ff }, STRATA_STATE_TEXT_FAULT },
  { "datapfault", N_ ("Data Page Fault"), { 0x6e4b25ff, 0x735029ff }, STRATA_STATE_DATA_FAULT },
  { "kernelpfault", N_ ("Kernel Page Fault"), { 0x301b02ff, 0x5e432dff }, STRATA_STATE_KERNEL_FAULT },
  { "lock", N_ ("User Lock"), { 0xd5570dff, 0xec6a23ff }, STRATA_STATE_LOCK },
  { "lockmutex", N_ ("Lock: Mutex"), { 0xd5570dff, 0xec6a23ff }, STRATA_STATE_LOCK, .legend_title = N_ ("User Lock") },
  { "lockcond",
    N_ ("Lock: Condition"),
    { 0xe8e6f9ff, 0x393847ff },
    STRATA_STATE_LOCK,
    .is_idle = TRUE,
    .legend_title = N_ ("Idle") },
  { "lockjoin",
    N_ ("Lock: Join"),
    { 0xe8e6f9ff, 0x393847ff },
    STRATA_STATE_LOCK,
    .is_idle = TRUE,
    .legend_title = N_ ("Idle") },
  { "sleep", N_ ("Sleep"), { 0xb2a9e7ff, 0x7c75afff }, STRATA_STATE_SLEEP },
  { "sleepdisk", N_ ("Sleep: Disk"), { 0x483294ff, 0xcdb5feff }, STRATA_STATE_SLEEP },
  { "sleeppipe",
    N_ ("Sleep: Pipe or Socket"),
    { 0xb2a9e7ff, 0x7c75afff },
    STRATA_STATE_SLEEP,
    .legend_title = N_ ("Sleep") },
  { "sleeptimer",
    N_ ("Sleep: Timer"),
    { 0xe8e6f9ff, 0x393847ff },
    STRATA_STATE_SLEEP,
    .is_idle = TRUE,
    .legend_title = N_ ("Idle") },
  { "sleepchild",
    N_ ("Sleep: Child"),
    { 0xe8e6f9ff, 0x393847ff },
    STRATA_STATE_SLEEP,
    .is_idle = TRUE,
    .legend_title = N_ ("Idle") },
  { "wait", N_ ("Wait CPU"), { 0xf2d03eff, 0xffe17dff }, STRATA_STATE_WAIT_CPU },
  { "stop", N_ ("Stopped"), { 0x2d3136ff, 0xf3f7feff }, STRATA_STATE_STOPPED },
};

const StrataCategory strata_operations[] = {
  { "read", N_ ("Read"), { 0x6bc6f3ff, 0x8ad5feff } },
  { "write", N_ ("Write"), { 0x014c9cff, 0x4274d3ff } },
  { "open", N_ ("Open"), { 0x7c8491ff, 0x4b535fff }, .legend_title = N_ ("Other") },
  { "close", N_ ("Close"), { 0x7c8491ff, 0x4b535fff }, .legend_title = N_ ("Other") },
  { "other", N_ ("Other"), { 0x7c8491ff, 0x4b535fff } },
  { "sync", N_ ("Sync"), { 0xe27cb5ff, 0xf48dc6ff } },
  { "error", N_ ("Error"), { 0x6f0319ff, 0xfc5660ff } },
};

const StrataCategory strata_heap_events[] = {
  { "freed", N_ ("Allocation"), { 0x239eb4ff, 0x4ab9cfff } },
  { "leaked", N_ ("Leak"), { 0x882a55ff, 0xc9668eff } },
  { "release", N_ ("Release"), { 0xcfd2d7ff, 0x525559ff } },
  { "failure", N_ ("Failed Allocation"), { 0xca352dff, 0xfdc4baff } },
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
    .track_height = 6, .least_fill = 0.5, .colors = { 0xb34517ff, 0xac451bff },
    .priority = 3, .stack_view = "wait-stacks",
  },
  [STRATA_KIND_COUNTER] = {
    "counter", N_ ("Counters"), .has_own_metrics = TRUE,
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
