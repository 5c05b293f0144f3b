#include "readers/gprofng/traced-calls.h"

#include "readers/gprofng/stacks.h"
#include "symbols/binary.h"

#define STDIO STRATA_CALL_STDIO

const StrataTracedCall strata_calls[] = {
  { "", STRATA_CALL_NO_DESCRIPTOR },
  { "access" },
  { "chmod" },
  { "close" },
  { "creat" },
  { "dup", STRATA_CALL_DUPLICATE },
  { "dup2", STRATA_CALL_DUPLICATE },
  { "fclose", STDIO },
  { "fcntl", STRATA_CALL_DUPLICATE },
  { "fdopen", STDIO },
  { "fflush", STDIO | STRATA_CALL_NO_DESCRIPTOR },
  { "fgetpos", STDIO },
  { "fgets", STDIO },
  { "flock" },
  { "fopen", STDIO },
  { "fprintf", STDIO },
  { "fputc", STDIO | STRATA_CALL_ONE_BYTE },
  { "fputs", STDIO | STRATA_CALL_NO_SIZE },
  { "fread", STDIO },
  { "fseek", STDIO },
  { "fsetpos", STDIO },
  { "fsync", STRATA_CALL_SYNC },
  { "ftell", STDIO },
  { "fwrite", STDIO },
  { "getdents" },
  { "lockf" },
  { "lseek" },
  { "mkdir" },
  { "mkstemp" },
  { "mkstemps" },
  { "open" },
  { "openat" },
  { "pipe", STRATA_CALL_PIPE },
  { "pread" },
  { "pwrite" },
  { "read" },
  { "readdir", STRATA_CALL_NO_DESCRIPTOR },
  { "readv" },
  { "rename" },
  { "rewind", STDIO },
  { "socket", STRATA_CALL_SOCKET },
  { "unlink" },
  { "vfprintf", STDIO },
  { "write" },
  { "writev" },
};

/* Wrappers are also named like gprofng_fopen, __collector_fopen_2_2_5, open64 and fopen@GLIBC_2.2.5. */
static guint32
find_call (const char *symbol)
{
  if (symbol == NULL)
    return 0;

  g_auto (GStrv) words = g_strsplit_set (symbol, "_@.", -1);
  gboolean is_decorated = g_str_has_prefix (symbol, "gprofng_") || g_str_has_prefix (symbol, "__collector_");
  for (char **word = words; *word != NULL && (is_decorated || (word == words && symbol[strlen (*word)] != '_')); word++)
    {
      if (g_str_has_suffix (*word, "64"))
        (*word)[strlen (*word) - 2] = '\0';
      for (guint32 call = 1; call < STRATA_N_CALLS; call++)
        if (g_str_equal (*word, strata_calls[call].name))
          return call;
    }
  return 0;
}

/* The call that @find names for a frame. @known caches the answers. */
static guint32
look_up (StrataProfile *profile, GHashTable *known, guint32 frame_id, const char *(*find) (StrataBinary *, guint64))
{
  gpointer call = NULL;

  if (frame_id == STRATA_NONE || g_hash_table_lookup_extended (known, GUINT_TO_POINTER (frame_id), NULL, &call))
    return GPOINTER_TO_UINT (call);

  const StrataFrame *frame = strata_profile_get_frame (profile, frame_id);
  StrataBinary *binary = frame->function == NULL ? strata_binary_for_object (profile, frame->object) : NULL;
  call = GUINT_TO_POINTER (binary != NULL ? find_call (find (binary, frame->offset)) : 0);
  g_hash_table_insert (known, GUINT_TO_POINTER (frame_id), call);
  return GPOINTER_TO_UINT (call);
}

static gboolean
is_in_collector (const StrataProfile *profile, guint32 stack)
{
  guint32 object = stack != STRATA_EMPTY_STACK
                       ? strata_profile_get_frame (profile, strata_profile_get_stack_frame (profile, stack))->object
                       : STRATA_NONE;

  return strata_profile_is_collector (profile, object);
}

/* The program's call instruction is the best evidence, because the collector's library is often missing. A tail call or
 * a call through a pointer names no function, but another stack with the same innermost frame may. */
void
strata_calls_identify (StrataExperiment *experiment)
{
  StrataProfile *profile = experiment->profile;
  StrataStacks *stacks = experiment->stacks;
  g_autoptr (GHashTable) by_site = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_leaf = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < stacks->raw.stacks->len; i++)
    {
      StrataStackEntry *entry = &stacks->entries[i];
      guint32 site = entry->stack;

      for (guint depth = 0; depth < 3 && is_in_collector (profile, site); depth++)
        site = strata_profile_get_stack_caller (profile, site);
      entry->call =
          look_up (profile, by_site, strata_profile_get_stack_frame (profile, site), strata_binary_find_callee);
      if (entry->call != 0 && site != entry->stack)
        g_hash_table_insert (by_leaf, GUINT_TO_POINTER (strata_profile_get_stack_frame (profile, entry->stack)),
                             GUINT_TO_POINTER (entry->call));
    }
  for (guint i = 0; i < stacks->raw.stacks->len; i++)
    if (stacks->entries[i].call == 0 && is_in_collector (profile, stacks->entries[i].stack))
      stacks->entries[i].call =
          look_up (profile, by_leaf, strata_profile_get_stack_frame (profile, stacks->entries[i].stack),
                   strata_binary_find_symbol);
}

gboolean
strata_calls_include (const StrataExperiment *experiment, StrataCallFlags flag)
{
  for (guint i = 0; i < experiment->stacks->raw.stacks->len; i++)
    if (strata_calls[experiment->stacks->entries[i].call].flags & flag)
      return TRUE;
  return FALSE;
}
