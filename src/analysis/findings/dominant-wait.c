/* Finds one stack that holds most of the time for which threads were held up. */
#include "analysis/code/counted-threads.h"
#include "analysis/findings/path-time.h"
#include "analysis/findings/rules.h"
#include "analysis/views/list.h"
#include "analysis/waits/blocked-time.h"
#include "analysis/waits/wait-names.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define DOMINANT_PERCENT 55
/* A thread that is woken more rarely was waiting for something to do. */
#define MANY_WAITS 8
/* Stacks count as one if they wait at the same place, with this many of the same callers. */
#define SHARED_CALLERS 2
#define MOST_CALLERS_NAMED 5
#define MOST_STACKS_LISTED 200

typedef struct
{
  gint64 time;
  gint64 n_waits;
  const StrataBlockedCell *leader;
} Group;

typedef struct
{
  StrataSites sites;
  StrataInterner ids;     /* of groups */
  StrataInterner members; /* (group, stack) */
  StrataInterner waiters; /* (group, thread) */
  GArray *groups;
  guint32 largest;
} Tally;

static guint64
get_place (const StrataSites *sites, guint32 stack)
{
  guint32 node = strata_sites_find (sites, stack);
  guint64 place = node != STRATA_ROOT_NODE ? strata_paths_get_frame (sites->paths, node) : ~(guint64) stack;

  for (guint n = 0; n < SHARED_CALLERS && node != STRATA_ROOT_NODE; n++)
    if ((node = strata_paths_get_parent (sites->paths, node)) != STRATA_ROOT_NODE)
      place = place * 0x9e3779b97f4a7c15 + strata_paths_get_function (sites->paths, node);
  return place;
}

static void
add_cell (Tally *self, const StrataBlockedCell *cell)
{
  guint32 id = strata_interner_add (&self->ids, get_place (&self->sites, cell->stack), cell->reason);
  Group *group = &g_array_index (g_array_set_size (self->groups, self->ids.len), Group, id);

  strata_interner_add (&self->members, id, cell->stack);
  strata_interner_add (&self->waiters, id, cell->thread);
  *group = (Group){ group->time + cell->time, group->n_waits + cell->n_waits,
                    group->leader == NULL || cell->time > group->leader->time ? cell : group->leader };
}

static gboolean
passes_through_program (const StrataProfile *profile, guint32 stack)
{
  for (; stack != STRATA_EMPTY_STACK; stack = strata_profile_get_stack_caller (profile, stack))
    {
      guint32 object = strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, stack))->object;

      if (object != STRATA_NONE && strata_profile_get_object (profile, object)->is_program)
        return TRUE;
    }
  return FALSE;
}

/* An event loop that has nothing to serve is idle. A job's launcher is one, and so is a thread that an MPI library
 * starts for itself. */
static gboolean
is_idle_loop (const StrataProfile *profile, const StrataBlockedCell *cell)
{
  const StrataThread *thread = strata_profile_get_thread (profile, cell->thread);
  const StrataProcess *process = strata_profile_get_process (profile, thread->process);

  return cell->reason >= STRATA_AWAITS_PIPE && cell->reason <= STRATA_AWAITS_DESCRIPTORS
         && (thread->has_event_loop || strata_profile_is_launcher_thread (profile, cell->thread)
             || (process->is_in_rank && thread->tid != process->pid && !passes_through_program (profile, cell->stack)));
}

/* Timers and the outside hold a thread up only where the run waits for that thread. */
static gboolean
counts_only_on_path (const StrataBlockedCell *cell)
{
  return cell->ending == STRATA_ENDING_TIMER || cell->ending == STRATA_ENDING_OUTSIDE;
}

static gboolean
is_held_up (const StrataBlockedCell *cell)
{
  if (counts_only_on_path (cell) || cell->ending == STRATA_ENDING_NEVER || strata_activities[cell->activity].is_idle)
    return FALSE;
  return cell->ending == STRATA_ENDING_DISK || strata_wait_reason_is_lock (cell->reason)
         || (cell->ending == STRATA_ENDING_WOKEN && cell->reason != STRATA_AWAITS_CHILD
             && cell->reason != STRATA_AWAITS_CONNECTION);
}

static gboolean
is_in_largest (const StrataProfile *profile, const StrataWait *wait, gconstpointer data)
{
  const Tally *self = data;

  return wait->reason == self->ids.pairs[self->largest].b
         && strata_interner_find (&self->members, self->largest, wait->stack) != STRATA_NONE;
}

/* How many callers of its site @stack has in common with @other. */
static guint
count_common_callers (const StrataSites *sites, guint32 stack, guint32 other)
{
  guint32 first = strata_sites_find (sites, stack), second = strata_sites_find (sites, other);
  guint n = 0;

  for (; first != STRATA_ROOT_NODE && second != STRATA_ROOT_NODE; n++)
    {
      first = strata_paths_get_parent (sites->paths, first);
      second = strata_paths_get_parent (sites->paths, second);
      if (first == STRATA_ROOT_NODE || second == STRATA_ROOT_NODE
          || strata_paths_get_function (sites->paths, first) != strata_paths_get_function (sites->paths, second))
        break;
    }
  return n;
}

/* The innermost of the user's frames are often helpers, so it goes on as far as the group's stacks agree. */
static const char *
describe_stacks (StrataRuleContext *context, const Tally *self, guint32 leader)
{
  const StrataSites *sites = &self->sites;
  g_autofree char *inner = strata_sites_describe (sites, leader);
  GString *text = g_string_new (inner);
  guint32 node = strata_sites_find (sites, leader);
  guint n_common = G_MAXUINT;

  for (guint i = 0; i < self->members.len; i++)
    if (self->members.pairs[i].a == self->largest)
      n_common = MIN (n_common, count_common_callers (sites, leader, self->members.pairs[i].b));
  for (guint n_named = 0; n_common-- > 0 && n_named < MOST_CALLERS_NAMED;)
    {
      node = strata_paths_get_parent (sites->paths, node);
      if (!strata_sites_is_telling (sites, node))
        continue;
      g_string_append (g_string_append (text, STRATA_CALLED_FROM), strata_sites_get_function (sites, node));
      n_named++;
    }
  return strata_rule_context_take (context, g_string_free (text, FALSE));
}

static const char *
make_filter (StrataRuleContext *context, const Tally *self, StrataWaitReason reason)
{
  g_autofree char *of_reason = strata_blocked_dup_filter (reason);
  g_autoptr (GString) stacks = g_string_new (NULL);

  for (guint i = 0, n = 0; i < self->members.len && n < MOST_STACKS_LISTED; i++)
    if (self->members.pairs[i].a == self->largest)
      g_string_append_printf (stacks, "%s%u", n++ > 0 ? ", " : "", (guint) self->members.pairs[i].b);
  return strata_rule_context_printf (context, "%s && (STACKID IN (%s))", of_reason, stacks->str);
}

static const char *
get_advice (const StrataBlockedCell *cell, gboolean take_turns)
{
  if (take_turns)
    return _ ("Those that wait here also wake each other, so it is a lock of the program's own. Hold it for less time, "
              "or split what it guards.");
  if (cell->ending == STRATA_ENDING_TIMER)
    return _ ("Wait for the event itself instead of for a time, or shorten the timeout.");
  if (cell->ending == STRATA_ENDING_DISK)
    return _ ("Read ahead, write in larger batches, or do other work meanwhile.");
  if (cell->ending == STRATA_ENDING_OUTSIDE)
    return _ (
        "The other side is not in this recording. Record it too, ask it for more at once, or do other work meanwhile.");
  return _ ("The view “Wakers” shows what the other side was doing meanwhile.");
}

static void
report (StrataRuleContext *context, const Tally *tally, gint64 all)
{
  const Group *group = &g_array_index (tally->groups, Group, tally->largest);
  const StrataBlockedCell *cell = group->leader;
  gboolean take_turns = strata_interner_find (&tally->waiters, tally->largest, cell->waker) != STRATA_NONE
                        && cell->reason != STRATA_AWAITS_PIPE && cell->reason != STRATA_AWAITS_SOCKET;
  gint64 followed = take_turns ? strata_rule_context_bound_turns (context, group->time)
                               : strata_rule_context_sum_followed_waits (context, is_in_largest, tally);
  StrataWaitNames names;

  /* The stages after the slowest one wait for it, and the run does not wait for them. */
  if (cell->waker != STRATA_NONE && strata_rule_context_has_found (context, "critical-path")
      && !strata_rule_context_is_significant (context, followed, 10))
    return;
  if (!strata_wait_names_init (&names, context->query, context->cancellable, &context->error))
    return;

  const char *object = strata_rule_context_take (context, strata_blocked_cell_dup_object (cell, &names));
  const char *reason = _ (strata_wait_reasons[cell->reason].title);
  const char *waker = strata_rule_context_take (context, strata_blocked_cell_dup_waker (cell, &names));
  const char *sentence = strata_rule_context_printf (
      context,
      _ ("One stack holds %s, %s of the time that threads were held up: %s. It waits for: %s, and is woken by %s."),
      strata_rule_context_format (context, STRATA_UNIT_NS, group->time),
      strata_rule_context_format_share (context, group->time, all), describe_stacks (context, tally, cell->stack),
      object != NULL ? strata_rule_context_printf (context, _ ("%s “%s”"), reason, object) : reason, waker);
  const char *site = strata_rule_context_take (context, strata_wait_names_dup_site (&names.sites, cell->stack));

  strata_rule_context_add (
      context,
      (StrataFinding){
          "dominant-wait", strata_rule_context_take (context, strata_sites_dup_identity (&names.sites, cell->stack)),
          sentence, get_advice (cell, take_turns), group->time,
          cell->waker != STRATA_NONE ? &strata_wakers_view : &strata_waits_view,
          make_filter (context, tally, cell->reason), strata_rule_context_printf (context, _ ("Waits in %s"), site),
          .metric = cell->waker == STRATA_NONE ? "total" : NULL, .elapsed = followed });
}

static void
check_largest (StrataRuleContext *context, Tally *tally)
{
  const Group *largest = NULL;
  gint64 all = 0;

  for (guint i = 0; i < tally->groups->len; i++)
    {
      const Group *group = &g_array_index (tally->groups, Group, i);

      if (group->leader->ending == STRATA_ENDING_WOKEN && group->n_waits < MANY_WAITS
          && !strata_wait_reason_is_lock (group->leader->reason))
        continue;
      all += group->time;
      if (largest != NULL && group->time <= largest->time)
        continue;
      largest = group;
      tally->largest = i;
    }
  /* A lock in memory has a rule of its own, and so have syncs. */
  if (largest != NULL && largest->leader->stack != STRATA_EMPTY_STACK
      && largest->leader->activity != STRATA_ACTIVITY_LOCK_MUTEX
      && !(largest->leader->reason == STRATA_AWAITS_DISK && strata_rule_context_has_found (context, "frequent-syncs"))
      && largest->time >= all / 100 * DOMINANT_PERCENT
      && strata_rule_context_is_significant (context, largest->time, 30))
    report (context, tally, all);
}

void
strata_find_dominant_wait (StrataRuleContext *context)
{
  const GArray *cells = strata_rule_context_get_blocked_time (context);

  if (cells == NULL || !strata_rule_context_load_paths (context))
    return;

  g_autoptr (GArray) on_path = context->path != NULL ? strata_sum_blocked_time (context->path->query, NULL, NULL,
                                                                                context->cancellable, &context->error)
                                                     : NULL;
  g_autoptr (GArray) groups = g_array_new (FALSE, TRUE, sizeof (Group));
  Tally tally = { strata_sites_for (context->query, STRATA_WAIT_KINDS), .groups = groups };
  for (guint i = 0; i < cells->len + (on_path != NULL ? on_path->len : 0); i++)
    {
      const StrataBlockedCell *cell = i < cells->len ? &g_array_index (cells, StrataBlockedCell, i)
                                                     : &g_array_index (on_path, StrataBlockedCell, i - cells->len);

      if ((i < cells->len ? is_held_up (cell) : counts_only_on_path (cell)) && !is_idle_loop (context->profile, cell))
        add_cell (&tally, cell);
    }
  if (context->error == NULL)
    check_largest (context, &tally);
  strata_interner_clear (&tally.ids);
  strata_interner_clear (&tally.members);
  strata_interner_clear (&tally.waiters);
}
