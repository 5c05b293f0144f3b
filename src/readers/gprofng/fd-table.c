#include "readers/gprofng/fd-table.h"

#include "base/sort.h"
#include "readers/common/io-events.h"
#include "symbols/binary.h"

#define N_STANDARD 3
#define OTHER_NUMBER 4
#define NUMBER_GAP 10

/* Not translated: scripts and saved filters name them. */
static const char *const standard_names[N_STANDARD] = { "<stdin>", "<stdout>", "<stderr>" };

struct _StrataFdTable
{
  StrataExperiment *experiment;
  GHashTable *by_fd;   /* a GArray of StrataFdBinding, of which the first starts at G_MININT64 */
  GHashTable *by_file; /* the descriptor, plus one, for calls by path */
  guint32 other;
  GArray *order; /* StrataSortEntry: when gprofng would number each descriptor */
};

StrataFdTable *
strata_fd_table_new (StrataExperiment *experiment)
{
  StrataFdTable *self = g_new (StrataFdTable, 1);

  *self = (StrataFdTable){ experiment, g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
                           g_hash_table_new (NULL, NULL), STRATA_NONE,
                           g_array_new (FALSE, FALSE, sizeof (StrataSortEntry)) };
  for (gint32 fd = 0;
       experiment->parent == NULL && !strata_experiment_has_strata_events (experiment) && fd < N_STANDARD; fd++)
    strata_fd_table_use (self, fd, experiment->start);
  if (experiment->parent == NULL)
    strata_fd_table_get_other_descriptor (self);
  return self;
}

void
strata_fd_table_free (StrataFdTable *self)
{
  g_hash_table_unref (self->by_fd);
  g_hash_table_unref (self->by_file);
  g_array_unref (self->order);
  g_free (self);
}

const StrataFdBinding *
strata_fd_table_find (const StrataFdTable *self, gint32 fd, gint64 time, StrataRange *life)
{
  const GArray *all = g_hash_table_lookup (self->by_fd, GINT_TO_POINTER (fd));

  if (all == NULL)
    return NULL;

  const StrataFdBinding *bindings = (const StrataFdBinding *) all->data;
  /* Opens and closes are replayed in time order, so they nearly always want the last binding. */
  gsize n = bindings[all->len - 1].start <= time
                ? all->len
                : strata_count_at_most (&bindings->start, all->len, sizeof *bindings, time);
  if (life != NULL)
    *life = (StrataRange){ bindings[n - 1].start, n < all->len ? bindings[n].start : G_MAXINT64 };
  return &bindings[n - 1];
}

static GArray *
ensure_bindings (StrataFdTable *self, gint32 fd)
{
  GArray *all = g_hash_table_lookup (self->by_fd, GINT_TO_POINTER (fd));

  if (all == NULL)
    {
      all = g_array_new (FALSE, FALSE, sizeof (StrataFdBinding));
      g_array_append_vals (all, &(StrataFdBinding){ G_MININT64, STRATA_NONE }, 1);
      g_hash_table_insert (self->by_fd, GINT_TO_POINTER (fd), all);
    }
  return all;
}

void
strata_fd_table_set (StrataFdTable *self, gint32 fd, StrataFdBinding binding)
{
  GArray *all = ensure_bindings (self, fd);
  StrataFdBinding *last = &g_array_index (all, StrataFdBinding, all->len - 1);

  /* Keeps the starts sorted. Of two bindings with the same start, only the later is ever found. */
  last->start = MIN (last->start, binding.start);
  g_array_append_val (all, binding);
}

/* An exec closes the descriptors that are marked close-on-exec, and those marks are not recorded. That matters only if
 * the program can open files by untraced calls, and so reuse their numbers unseen. */
static gboolean
may_open_unseen (const StrataExperiment *experiment)
{
  static const char *const untraced[] = { "open64", "openat64", "fopen64", "__open_2", "__open64_2", "__openat_2",
                                          "pipe2",  "accept",   "accept4", "opendir",  "socketpair" };
  StrataBinary *program =
      experiment->program != STRATA_NONE ? strata_binary_for_object (experiment->profile, experiment->program) : NULL;

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (untraced); i++)
    if (strata_binary_imports (program, untraced[i]))
      return TRUE;
  return program == NULL;
}

/* The file that @fd had when the process began, or STRATA_NONE. */
static guint32
find_inherited_file (const StrataExperiment *experiment, gint32 fd)
{
  StrataProfile *profile = experiment->profile;
  gboolean is_doubtful = FALSE;

  for (; experiment->parent != NULL; experiment = experiment->parent)
    {
      const StrataFdTable *inherited = experiment->parent->fd_table;
      const StrataFdBinding *binding =
          inherited != NULL ? strata_fd_table_find (inherited, fd, experiment->spawned, NULL) : NULL;

      is_doubtful = is_doubtful || (fd >= N_STANDARD && !experiment->is_fork && may_open_unseen (experiment));
      if (binding != NULL && binding->descriptor != STRATA_NONE)
        return is_doubtful && !binding->is_duplicate
                   ? STRATA_NONE
                   : strata_profile_get_descriptor (profile, binding->descriptor)->file;
      if (binding != NULL && binding->start != G_MININT64)
        return STRATA_NONE;
    }
  return fd < N_STANDARD ? strata_profile_add_file (profile, standard_names[fd]) : STRATA_NONE;
}

gboolean
strata_fd_table_knows (const StrataFdTable *self, gint32 fd, gint64 time)
{
  const StrataFdBinding *binding = fd >= 0 ? strata_fd_table_find (self, fd, time, NULL) : NULL;

  if (binding != NULL && (binding->descriptor != STRATA_NONE || binding->start != G_MININT64))
    return binding->descriptor != STRATA_NONE;
  return fd >= 0 && find_inherited_file (self->experiment, fd) != STRATA_NONE;
}

static guint32
add_unrecorded_file (const StrataExperiment *experiment, gint32 fd)
{
  g_autofree char *name = experiment->parent == NULL
                              ? g_strdup_printf ("<fd %d: open not recorded>", fd)
                              : g_strdup_printf ("<fd %d of process %" G_GINT64_FORMAT ": open not recorded>", fd,
                                                 strata_experiment_get_process (experiment)->pid);

  return strata_profile_add_file (experiment->profile, name);
}

guint32
strata_fd_table_use (StrataFdTable *self, gint32 fd, gint64 time)
{
  StrataProfile *profile = self->experiment->profile;

  if (fd < 0)
    return strata_fd_table_get_other_descriptor (self);
  ensure_bindings (self, fd);

  StrataFdBinding *binding = (StrataFdBinding *) strata_fd_table_find (self, fd, time, NULL);
  if (binding->descriptor != STRATA_NONE)
    return binding->descriptor;

  gboolean is_first = binding->start == G_MININT64;
  guint32 file = is_first ? find_inherited_file (self->experiment, fd) : STRATA_NONE;
  binding->descriptor = strata_fd_table_add_descriptor (
      self, file != STRATA_NONE ? file : add_unrecorded_file (self->experiment, fd), fd, STRATA_NOT_RECORDED);
  binding->is_assumed = !is_first || fd >= N_STANDARD;
  if (!binding->is_assumed)
    strata_profile_get_descriptor (profile, binding->descriptor)->number = fd + 1;
  return binding->descriptor;
}

guint32
strata_fd_table_use_for_file (StrataFdTable *self, gint32 fd, gint64 time, guint32 file)
{
  ensure_bindings (self, fd);

  StrataFdBinding *binding = (StrataFdBinding *) strata_fd_table_find (self, fd, time, NULL);
  if (binding->descriptor != STRATA_NONE
      && strata_profile_get_descriptor (self->experiment->profile, binding->descriptor)->file == file)
    return binding->descriptor;

  guint32 descriptor = strata_fd_table_add_descriptor (self, file, fd, time);
  if (binding->descriptor == STRATA_NONE)
    binding->descriptor = descriptor;
  else
    strata_fd_table_set (self, fd, (StrataFdBinding){ time, descriptor });
  return descriptor;
}

guint32
strata_fd_table_add_descriptor (StrataFdTable *self, guint32 file, gint32 fd, gint64 time)
{
  GArray *descriptors = self->experiment->profile->descriptors;
  StrataDescriptor descriptor = { file, self->experiment->process, fd, 0, STRATA_NOT_RECORDED, STRATA_NOT_RECORDED };
  StrataSortEntry entry = { time != STRATA_NOT_RECORDED ? time : G_MAXINT64, descriptors->len };

  g_array_append_val (descriptors, descriptor);
  g_array_append_val (self->order, entry);
  return entry.item;
}

guint32
strata_fd_table_get_path_descriptor (StrataFdTable *self, guint32 file)
{
  guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_file, GUINT_TO_POINTER (file)));

  if (known == 0)
    {
      known = 1 + strata_fd_table_add_descriptor (self, file, -1, STRATA_NOT_RECORDED);
      g_hash_table_insert (self->by_file, GUINT_TO_POINTER (file), GUINT_TO_POINTER (known));
    }
  return known - 1;
}

guint32
strata_fd_table_get_other_descriptor (StrataFdTable *self)
{
  StrataProfile *profile = self->experiment->profile;

  if (self->other == STRATA_NONE)
    {
      self->other = strata_fd_table_get_path_descriptor (self, strata_profile_add_file (profile, STRATA_OTHER_FILE));
      strata_profile_get_descriptor (profile, self->other)->number = OTHER_NUMBER;
    }
  return self->other;
}

void
strata_fd_table_note_transfer (StrataFdTable *self, guint32 descriptor, gint64 time)
{
  StrataSortEntry *entries = (StrataSortEntry *) self->order->data;
  StrataSortEntry *entry = &entries[descriptor - entries[0].item];

  entry->key = MIN (entry->key, time);
}

void
strata_fd_table_number_descriptors (StrataFdTable *self)
{
  guint32 *next = &self->experiment->recording->next_descriptor_number;

  *next += NUMBER_GAP;
  strata_sort_entries ((StrataSortEntry *) self->order->data, self->order->len);
  for (guint i = 0; i < self->order->len; i++)
    {
      StrataDescriptor *descriptor = strata_profile_get_descriptor (
          self->experiment->profile, g_array_index (self->order, StrataSortEntry, i).item);

      if (descriptor->number == 0)
        descriptor->number = (*next)++;
    }
  g_array_set_size (self->order, 0);
}
