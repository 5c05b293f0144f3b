#include "readers/gprofng/java-stacks.h"

#include "base/sort.h"
#include "profile/frame-names.h"
#include "symbols/binary.h"

#define NATIVE_METHOD (-3)
/* Far above the collector's own limit of 2,048. */
#define MAX_JAVA_WORDS 65536

struct _StrataJavaStacks
{
  StrataExperiment *experiment;
  StrataJava *java;
  const StrataFrameInfo *raw;
  GHashTable *marks; /* by tid: a GArray of its starts and ends as a Java thread */
  guint32 *stacks;   /* by list; the empty stack until it is resolved */
};

static GHashTable *
list_java_marks (const StrataLog *log)
{
  GHashTable *by_tid = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < log->marks->len; i++)
    {
      const StrataMark *mark = &g_array_index (log->marks, StrataMark, i);
      gpointer tid = GSIZE_TO_POINTER (mark->id);

      if (mark->kind != STRATA_MARK_THREAD_START && mark->kind != STRATA_MARK_THREAD_END)
        continue;
      if (!g_hash_table_contains (by_tid, tid))
        g_hash_table_insert (by_tid, tid, g_array_new (FALSE, FALSE, sizeof (StrataMark)));
      g_array_append_vals (g_hash_table_lookup (by_tid, tid), mark, 1);
    }
  return by_tid;
}

StrataJavaStacks *
strata_java_stacks_new (StrataExperiment *experiment, StrataJava *java, const StrataFrameInfo *raw)
{
  StrataJavaStacks *self = g_new (StrataJavaStacks, 1);

  *self = (StrataJavaStacks){ experiment, java, raw, list_java_marks (experiment->log),
                              g_new0 (guint32, raw->lists->len + 1) };
  return self;
}

void
strata_java_stacks_free (StrataJavaStacks *self)
{
  g_hash_table_unref (self->marks);
  g_free (self->stacks);
  g_free (self);
}

/* A link can split a pair of words, so the lists are joined first. */
static GArray *
join_words (const StrataJavaStacks *self, guint32 list)
{
  GArray *words = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint n = 0; list != STRATA_NONE && MAX (words->len, n) < MAX_JAVA_WORDS; n++)
    {
      const StrataWordList *part = strata_frame_info_get_list (self->raw, list);

      if (part->n_words > 0)
        g_array_append_vals (words, &g_array_index (self->raw->words, guint64, part->first_word), part->n_words);
      list = part->link;
    }
  return words;
}

static gint32
get_bytecode (const StrataJavaStacks *self, guint64 word)
{
  const StrataLog *log = self->experiment->log;

  return (gint32) (log->is_big_endian && log->word_size == 8 ? word >> 32 : word);
}

/* Under a native method come the native frames from its JNI function inwards. */
static guint32
add_native_part (StrataJavaStacks *self, guint32 stack, guint32 native)
{
  StrataProfile *profile = self->experiment->profile;
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (; native != STRATA_EMPTY_STACK; native = strata_profile_get_stack_caller (profile, native))
    {
      guint32 id = strata_profile_get_stack_frame (profile, native);
      const StrataFrame *frame = strata_profile_get_frame (profile, id);
      StrataBinary *binary = frame->function == NULL ? strata_binary_for_object (profile, frame->object) : NULL;
      const char *symbol = binary != NULL ? strata_binary_find_symbol (binary, frame->offset) : NULL;

      g_array_append_val (frames, id);
      if (symbol == NULL || !g_str_has_prefix (symbol, "Java_"))
        continue;
      for (guint i = frames->len; i-- > 0;)
        stack = strata_profile_add_stack (profile, stack, g_array_index (frames, guint32, i));
      break;
    }
  return stack;
}

/* Returns the empty stack if there is none. *@is_usable is FALSE where the JVM could not give one. */
static guint32
resolve_java (StrataJavaStacks *self, guint32 list, guint32 native, gboolean *is_usable)
{
  StrataProfile *profile = self->experiment->profile;
  g_autoptr (GArray) all_words = join_words (self, list);
  const guint64 *words = (const guint64 *) all_words->data;

  *is_usable = all_words->len >= 2 && strata_java_has_method (self->java, words[1]);
  if (all_words->len < 2)
    return STRATA_EMPTY_STACK;

  guint32 stack = self->stacks[list];
  if (stack == STRATA_EMPTY_STACK)
    {
      for (gsize i = all_words->len / 2; i-- > 0;)
        {
          StrataFrame frame = strata_java_describe (self->java, words[2 * i + 1], get_bytecode (self, words[2 * i]));

          stack = words[2 * i + 1] == STRATA_WORD_TRUNCATED
                      ? strata_experiment_add_named_frame (self->experiment, stack, STRATA_FRAME_TRUNCATED)
                      : strata_profile_add_stack (profile, stack, strata_profile_add_frame (profile, &frame));
        }
      self->stacks[list] = stack;
    }
  return *is_usable && get_bytecode (self, words[0]) == NATIVE_METHOD ? add_native_part (self, stack, native) : stack;
}

typedef struct
{
  gint64 user[STRATA_CHUNK_SIZE];
  gint64 expert[STRATA_CHUNK_SIZE];
  gint64 machine[STRATA_CHUNK_SIZE];
} Modes;

/* A thread is a Java thread only from a start to its end. Returns that start, or NULL. */
static const StrataMark *
find_java_start (const StrataJavaStacks *self, const StrataChunk *chunk, guint row)
{
  const StrataExperiment *experiment = self->experiment;
  gint64 tid = strata_profile_get_thread (experiment->profile, strata_chunk_get (chunk, STRATA_FIELD_THREAD, row))->tid;
  gint64 time = strata_chunk_get (chunk, STRATA_FIELD_TIME, row) - experiment->start;
  const GArray *all = g_hash_table_lookup (self->marks, GSIZE_TO_POINTER (tid));
  const StrataMark *marks = all != NULL ? (const StrataMark *) all->data : NULL;
  gsize n_past = marks != NULL ? strata_count_at_most (&marks->time, all->len, sizeof *marks, time) : 0;

  return n_past > 0 && marks[n_past - 1].kind == STRATA_MARK_THREAD_START ? &marks[n_past - 1] : NULL;
}

static void
choose_java_stacks (StrataJavaStacks *self, guint32 list, const StrataChunk *chunk, Modes *modes, guint row)
{
  const StrataMark *start = find_java_start (self, chunk, row);
  gboolean is_usable;
  guint32 java = resolve_java (self, list, modes->machine[row], &is_usable);

  modes->expert[row] = is_usable ? java : modes->machine[row];
  if (start != NULL ? g_strcmp0 (start->group, "system") == 0 : !is_usable)
    modes->user[row] = strata_experiment_add_named_frame (self->experiment, STRATA_EMPTY_STACK, "<JVM-System>");
  else
    modes->user[row] = java != STRATA_EMPTY_STACK ? java : modes->machine[row];
}

void
strata_java_stacks_apply (StrataJavaStacks *self, StrataChunk *chunk, const guint32 *lists)
{
  g_autofree Modes *modes = g_new (Modes, 1);

  strata_chunk_read (chunk, STRATA_FIELD_STACK, modes->machine);
  for (guint row = 0; row < chunk->n_events; row++)
    choose_java_stacks (self, lists[row], chunk, modes, row);
  strata_chunk_set (chunk, STRATA_FIELD_STACK, modes->user);
  strata_chunk_set (chunk, STRATA_FIELD_EXPERT_STACK, modes->expert);
  strata_chunk_set (chunk, STRATA_FIELD_MACHINE_STACK, modes->machine);
}
