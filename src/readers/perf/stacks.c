#include "readers/perf/stacks.h"

#include "profile/frame-names.h"
#include "readers/perf/code.h"
#include "readers/perf/kernel.h"
#include "readers/perf/registers.h"

#include <glib/gi18n-lib.h>

#define MOST_UNWOUND_FRAMES 4096
#define CONTEXT_DEFERRED ((guint64) -640)

struct _PerfStacks
{
  PerfRecording *recording;
  PerfBuildCache cache;
  PerfCode code;
  PerfKernel kernel;
  guint32 unknown; /* the frame, or STRATA_NONE until it is needed */

  StrataInterner hashes; /* of chains, with all else that their stacks depend on */
  GArray *known;         /* guint32: the stack of each, or STRATA_NONE if it depends on the time */
  StrataInterner cookies;
  GPtrArray *deferred;    /* GBytes: the chain of each cookie */
  GPtrArray *call_frames; /* StrataCallFrames by object; some are NULL */
  gboolean has_foreign_registers;

  /* The current sample. */
  const PerfImage *image;
  StrataRangeVersion version;
  gint64 moment;
  gboolean varies;
  GArray *frames;     /* guint32, the innermost first; STRATA_NONE for an address in no code */
  const char *ending; /* the name of a frame that stands for missing callers, or NULL */
};

PerfStacks *
perf_stacks_new (PerfRecording *recording)
{
  PerfStacks *self = g_new (PerfStacks, 1);

  *self =
      (PerfStacks){ recording, { recording }, { recording, &self->cache }, { recording, &self->cache }, STRATA_NONE };
  self->known = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->deferred = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->call_frames = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_call_frames_free);
  self->frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
perf_stacks_free (PerfStacks *self)
{
  perf_code_clear (&self->code);
  perf_kernel_clear (&self->kernel);
  strata_interner_clear (&self->hashes);
  strata_interner_clear (&self->cookies);
  g_array_unref (self->known);
  g_ptr_array_unref (self->deferred);
  g_ptr_array_unref (self->call_frames);
  g_array_unref (self->frames);
  g_free (self);
}

gboolean
perf_stacks_keep_deferred (PerfStacks *self, const PerfRecord *record, gint32 tid)
{
  StrataCursor body = record->body;
  guint64 cookie = strata_cursor_read_64 (&body);
  StrataCursor chain = strata_cursor_take (&body, strata_cursor_read_64 (&body), 8);

  if (strata_interner_add (&self->cookies, cookie, (guint32) tid) == self->deferred->len)
    g_ptr_array_add (self->deferred, g_bytes_new (chain.at, chain.left));
  return !body.has_overrun;
}

static guint32
add_marker (PerfStacks *self, const char *name)
{
  StrataProfile *profile = self->recording->profile;

  return strata_profile_add_frame (profile,
                                   &(StrataFrame){ STRATA_NONE, .function = strata_profile_intern (profile, name) });
}

/* A series of frames of which nothing is known, or only their object, becomes one. */
static StrataFrame
push_address (PerfStacks *self, guint64 context, guint64 address)
{
  StrataProfile *profile = self->recording->profile;
  StrataFrame frame = { STRATA_NONE };

  if (context == PERF_CONTEXT_KERNEL)
    frame = perf_kernel_get_frame (&self->kernel, address, self->moment);
  else if (context == PERF_CONTEXT_USER)
    frame = perf_code_get_frame (&self->code, self->image, self->version, address, self->moment, &self->varies);

  guint32 id = frame.object != STRATA_NONE ? strata_profile_add_frame (profile, &frame) : STRATA_NONE;
  gboolean is_vague = id == STRATA_NONE || frame.function == strata_profile_get_object (profile, frame.object)->name;
  if (!is_vague || self->frames->len == 0 || g_array_index (self->frames, guint32, self->frames->len - 1) != id)
    g_array_append_val (self->frames, id);
  return frame;
}

static StrataCursor
find_deferred (const PerfStacks *self, guint64 cookie, gint32 tid)
{
  guint32 id = strata_interner_find (&self->cookies, cookie, (guint32) tid);
  StrataCursor chain = { .is_swapped = self->recording->header.is_swapped };

  if (id != STRATA_NONE)
    chain.at = g_bytes_get_data (self->deferred->pdata[id], &chain.left);
  return chain;
}

/* The first entry of each context is where the thread was; the others are return addresses. The sample's own address
 * has been pushed, and stands for the first entry of its context, which a precise event makes less exact. */
static void
push_chain (PerfStacks *self, const PerfSample *sample, guint64 own_context, gboolean with_user)
{
  StrataCursor chain = sample->chain;
  guint64 context = own_context;
  gboolean is_first = TRUE, may_defer = TRUE;
  guint n_addresses = 0;

  while (chain.left > 0)
    {
      guint64 entry = strata_cursor_read_64 (&chain);

      if (entry == CONTEXT_DEFERRED && may_defer)
        {
          chain = find_deferred (self, strata_cursor_read_64 (&chain), sample->tid);
          entry = PERF_CONTEXT_USER;
          may_defer = FALSE;
        }
      if (entry >= (guint64) PERF_CONTEXT_MAX)
        {
          context = entry;
          is_first = TRUE;
          continue;
        }
      if (entry != 0 && (n_addresses > 0 || context != own_context) && (with_user || context != PERF_CONTEXT_USER))
        push_address (self, context, entry - !is_first);
      is_first = FALSE;
      n_addresses++;
    }
  /* Rubbish can fill a chain too, and then nothing is missing. */
  if (n_addresses == sample->event->max_stack
      && g_array_index (self->frames, guint32, self->frames->len - 1) != STRATA_NONE)
    self->ending = STRATA_FRAME_TRUNCATED;
}

/* With “--call-graph lbr”, each branch is a call that has not returned. */
static void
push_branches (PerfStacks *self, const PerfSample *sample)
{
  StrataCursor branches = sample->branches;

  if (sample->is_in_kernel)
    push_address (self, PERF_CONTEXT_USER, strata_cursor_peek (branches, 8, 8));
  while (branches.left > 0)
    push_address (self, PERF_CONTEXT_USER,
                  strata_cursor_peek (strata_cursor_take (&branches, 1, PERF_BRANCH_SIZE), 0, 8));
}

static StrataCallFrames *
get_call_frames (PerfStacks *self, guint32 object)
{
  StrataProfile *profile = self->recording->profile;

  if (strata_profile_get_object (profile, object)->path == NULL)
    return NULL;
  g_ptr_array_set_size (self->call_frames, (int) MAX (self->call_frames->len, object + 1));
  if (self->call_frames->pdata[object] == NULL)
    {
      StrataBinary *binary = strata_binary_for_object (profile, object);

      self->call_frames->pdata[object] = binary != NULL ? strata_call_frames_new (binary) : NULL;
    }
  return self->call_frames->pdata[object];
}

static void
push_unwound (PerfStacks *self, const PerfSample *sample)
{
  const PerfArchitecture *architecture = perf_architecture_find (self->recording->header.architecture, sample);
  StrataStepResult result = STRATA_STEP_DONE;
  StrataStackWalk walk = { 0 };

  if (architecture != NULL)
    perf_architecture_start_walk (architecture, sample, &walk);
  else if (!self->has_foreign_registers)
    perf_recording_warn (
        self->recording, WARNING, STRATA_ALL_KINDS, "stacks-not-unwound", "%s",
        _ ("Copied stacks can be unwound only for x86 and AArch64, so these samples have no callers."));
  self->has_foreign_registers |= architecture == NULL;
  /* The walk begins at the sample's own address, unless that is in the kernel. */
  if (architecture != NULL && !sample->is_in_kernel && walk.pc == sample->ip)
    g_array_set_size (self->frames, 0);
  for (guint depth = 0; architecture != NULL && result == STRATA_STEP_DONE && depth < MOST_UNWOUND_FRAMES; depth++)
    {
      guint n_before = self->frames->len;
      StrataFrame frame = push_address (self, PERF_CONTEXT_USER,
                                        perf_architecture_strip_address (architecture, walk.pc) - !walk.is_pc_exact);

      /* A precise sample's address lies an instruction before its registers', in the same frame. */
      if (depth == 0 && n_before > 0 && !sample->is_in_kernel)
        g_array_set_size (self->frames, n_before);
      walk.has_left_copy = FALSE;
      if (frame.object == STRATA_NONE)
        result = STRATA_STEP_FAILED;
      else if (frame.function != NULL && g_str_has_prefix (frame.function, "py::")
               && g_strcmp0 (self->recording->header.architecture, "x86_64") == 0)
        result = strata_stack_walk_leave_trampoline (&walk);
      else
        result = strata_call_frames_step (get_call_frames (self, frame.object), frame.offset, &walk);
    }
  if (result != STRATA_STEP_OUTERMOST)
    self->ending = walk.has_left_copy ? STRATA_FRAME_TRUNCATED : STRATA_FRAME_UNWIND_FAILED;
}

/* Code without frame pointers ends a chain in rubbish, which is left out. */
static guint32
add_stack (PerfStacks *self)
{
  StrataProfile *profile = self->recording->profile;
  const guint32 *frames = (const guint32 *) self->frames->data;
  guint32 stack = self->ending != NULL
                      ? strata_profile_add_stack (profile, STRATA_EMPTY_STACK, add_marker (self, self->ending))
                      : STRATA_EMPTY_STACK;

  for (guint i = self->frames->len - (self->frames->len > 1 && frames[self->frames->len - 1] == STRATA_NONE); i-- > 0;)
    {
      if (frames[i] == STRATA_NONE && self->unknown == STRATA_NONE)
        self->unknown = add_marker (self, "<Unknown>");
      stack = strata_profile_add_stack (profile, stack, frames[i] != STRATA_NONE ? frames[i] : self->unknown);
    }
  return stack;
}

/* The hash has 128 bits, so two chains do not meet by chance. */
static guint32
identify_chain (PerfStacks *self, const PerfSample *sample, guint64 context)
{
  StrataRangeVersion modules = perf_image_get_version (self->recording->tasks.modules, self->moment);
  guint64 words[] = { GPOINTER_TO_SIZE (self->image), (guint64) self->version << 32 | modules, sample->ip,
                      context + sample->chain.left };
  guint64 a = sample->event->max_stack, b = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (words) + sample->chain.left / 8; i++)
    {
      guint64 word;

      memcpy (&word,
              i < G_N_ELEMENTS (words) ? (const guint8 *) &words[i] : sample->chain.at + 8 * (i - G_N_ELEMENTS (words)),
              sizeof word);
      a = (a ^ word) * 0x9e3779b97f4a7c15u;
      a ^= a >> 29;
      b = (b + word) * 0xd6e8feb86659fd93u;
      b ^= b >> 32;
    }
  return strata_interner_add (&self->hashes, a, b);
}

guint32
perf_stacks_get (PerfStacks *self, const PerfSample *sample, const PerfImage *image, gint64 moment)
{
  guint64 context = sample->is_in_guest    ? PERF_CONTEXT_GUEST
                    : sample->is_in_kernel ? PERF_CONTEXT_KERNEL
                                           : PERF_CONTEXT_USER;
  gboolean has_copy = sample->registers.left > 0 && sample->stack.left > 0;
  gboolean has_calls = sample->branches.left > 0 && (sample->event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK);

  self->image = image;
  self->moment = moment;
  self->version = perf_image_get_version (image, moment);

  guint32 id = !has_copy && !has_calls ? identify_chain (self, sample, context) : STRATA_NONE;
  if (id < self->known->len && g_array_index (self->known, guint32, id) != STRATA_NONE)
    return g_array_index (self->known, guint32, id);

  self->varies = FALSE;
  self->ending = NULL;
  g_array_set_size (self->frames, 0);
  push_address (self, context, sample->ip);
  push_chain (self, sample, context, !has_copy && !has_calls);
  if (has_copy)
    push_unwound (self, sample);
  else if (has_calls)
    push_branches (self, sample);

  guint32 stack = add_stack (self);
  if (id == self->known->len)
    g_array_append_vals (self->known, &(guint32){ self->varies ? STRATA_NONE : stack }, 1);
  return stack;
}
