#include "readers/perf/tasks.h"

#include "base/sort.h"
#include "symbols/elf-file.h"

#define KERNEL_PID (-1)
/* No id has this value, so it stands for any in a key. */
#define ANY G_MAXUINT64
#define SYMBOL_IS_GONE 1

typedef struct
{
  gint64 moment;
  guint32 type;
  guint16 misc;
  gint32 pid;
  gint32 tid;
  gint32 parent_pid;
  gint32 parent_tid;
  const char *name;
  guint32 mapping;
} Change;

static void
image_free (gpointer data)
{
  PerfImage *self = data;

  g_array_unref (self->versions);
  g_ptr_array_unref (self->eras);
  g_free (self);
}

static void
era_free (gpointer data)
{
  g_clear_pointer (&((PerfEra *) data)->counts, g_array_unref);
  g_free (data);
}

static void
task_free (gpointer data)
{
  g_ptr_array_unref (((PerfTask *) data)->eras);
  g_free (data);
}

static PerfImage *
image_new (gint32 pid)
{
  PerfImage *self = g_new (PerfImage, 1);

  *self = (PerfImage){ pid, .last_mapping = STRATA_NONE, g_array_new (FALSE, FALSE, sizeof (StrataSortEntry)),
                       g_ptr_array_new (), STRATA_NONE };
  return self;
}

void
perf_tasks_init (PerfTasks *self)
{
  *self = (PerfTasks){ g_ptr_array_new_with_free_func (image_free),
                       g_ptr_array_new_with_free_func (task_free),
                       g_array_new (FALSE, FALSE, sizeof (PerfMapping)),
                       .modules = image_new (KERNEL_PID),
                       STRATA_NONE,
                       g_array_new (FALSE, FALSE, sizeof (Change)),
                       g_string_chunk_new (4096),
                       .timelines = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
}

void
perf_tasks_clear (PerfTasks *self)
{
  g_ptr_array_unref (self->images);
  g_ptr_array_unref (self->tasks);
  g_array_unref (self->mappings);
  strata_range_history_clear (&self->ranges);
  image_free (self->modules);
  g_array_unref (self->changes);
  g_string_chunk_free (self->strings);
  strata_interner_clear (&self->keys);
  g_ptr_array_unref (self->timelines);
}

/* Gathering changes */

/* Takes @text. */
static const char *
keep (PerfTasks *self, char *text)
{
  const char *kept = g_string_chunk_insert_const (self->strings, text);

  g_free (text);
  return kept;
}

static PerfMappingKind
classify (const char *path, gint32 pid, guint16 misc)
{
  static const char *const anonymous[] = { "//anon", "/dev/zero", "/anon_hugepage", "/memfd:",
                                           "/SYSV",  "[heap]",    "[stack",         "[anon" };

  if (pid == KERNEL_PID || (misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
    return g_str_has_prefix (path, PERF_KERNEL_NAME) || g_str_has_prefix (path, "__entry_") ? PERF_MAPS_KERNEL
                                                                                            : PERF_MAPS_MODULE;
  if (misc & PERF_RECORD_MISC_MMAP_DATA)
    return PERF_MAPS_DATA;
  for (guint i = 0; i < G_N_ELEMENTS (anonymous); i++)
    if (g_str_has_prefix (path, anonymous[i]))
      return PERF_MAPS_ANONYMOUS;
  return *path != '\0' ? PERF_MAPS_FILE : PERF_MAPS_ANONYMOUS;
}

static void
read_mapping (PerfTasks *self, StrataCursor *body, Change *change)
{
  PerfMapping mapping = { change->moment, strata_cursor_read_64 (body), .previous = STRATA_NONE, STRATA_NONE };

  if (change->type == PERF_RECORD_KSYMBOL)
    {
      mapping.size = strata_cursor_read_32 (body);
      /* A sample in code that is gone would be in none, so nothing needs to be unmapped. */
      if (strata_cursor_peek (strata_cursor_take (body, 1, 4), 2, 2) & SYMBOL_IS_GONE)
        mapping.size = 0;
    }
  else
    {
      mapping.size = strata_cursor_read_64 (body);
      mapping.offset = strata_cursor_read_64 (body);
    }

  StrataCursor file = strata_cursor_take (body, change->type == PERF_RECORD_MMAP2, 32);
  gsize id_size = MIN (strata_cursor_peek (file, 0, 1), PERF_LONGEST_BUILD_ID);
  if (!(change->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
    mapping.inode = strata_cursor_peek (file, 8, 8);
  else if (id_size > 0)
    mapping.build_id = keep (self, strata_elf_format_build_id (file.at + 4, id_size));
  mapping.path = keep (self, strata_cursor_dup_text (body));
  mapping.kind = change->type == PERF_RECORD_KSYMBOL ? PERF_MAPS_KERNEL_SYMBOL
                                                     : classify (mapping.path, change->pid, change->misc);
  mapping.size = MIN (mapping.size, G_MAXUINT64 - mapping.address);
  change->mapping = g_array_append_val (self->mappings, mapping)->len - 1;
}

gboolean
perf_tasks_gather (PerfTasks *self, const PerfRecord *record, gint64 moment)
{
  StrataCursor body = record->body;
  Change change = { moment, record->type, record->misc, .mapping = STRATA_NONE };
  gboolean has_parent = record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT;
  gboolean is_mapping = record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;

  if ((!has_parent && !is_mapping && record->type != PERF_RECORD_COMM && record->type != PERF_RECORD_KSYMBOL)
      || (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) >= PERF_RECORD_MISC_HYPERVISOR)
    return TRUE;
  if (record->type != PERF_RECORD_KSYMBOL)
    {
      change.pid = (gint32) strata_cursor_read_32 (&body);
      change.parent_pid = has_parent ? (gint32) strata_cursor_read_32 (&body) : 0;
      change.tid = (gint32) strata_cursor_read_32 (&body);
      change.parent_tid = has_parent ? (gint32) strata_cursor_read_32 (&body) : 0;
    }
  if (record->type == PERF_RECORD_COMM)
    change.name = keep (self, strata_cursor_dup_text (&body));
  else if (!has_parent)
    read_mapping (self, &body, &change);
  if (!body.has_overrun)
    g_array_append_val (self->changes, change);
  return !body.has_overrun;
}

/* Timelines: what an id stood for from each moment on */

static void
extend_timeline (PerfTasks *self, guint64 pid, guint64 tid, gint64 moment, gpointer item)
{
  guint32 id = strata_interner_add (&self->keys, pid, tid);

  if (id == self->timelines->len)
    g_ptr_array_add (self->timelines, g_array_new (FALSE, FALSE, sizeof (StrataSortEntry)));

  GArray *timeline = self->timelines->pdata[id];
  /* A thread that only a sample tells of comes late. It must not hide one that records told of. */
  if (timeline->len == 0 || g_array_index (timeline, StrataSortEntry, timeline->len - 1).key <= moment)
    g_array_append_vals (timeline, &(StrataSortEntry){ moment, GPOINTER_TO_SIZE (item) }, 1);
}

/* The last item by @moment, or else the first: perf gives a thread's earliest name to what came before it too. */
static gpointer
look_up (const PerfTasks *self, guint64 pid, guint64 tid, gint64 moment)
{
  guint32 id = strata_interner_find (&self->keys, pid, tid);

  if (id == STRATA_NONE)
    return NULL;

  const GArray *timeline = self->timelines->pdata[id];
  const StrataSortEntry *entries = (const StrataSortEntry *) timeline->data;
  gsize n = strata_count_at_most (&entries->key, timeline->len, sizeof *entries, moment);
  return GSIZE_TO_POINTER (entries[MAX (n, 1) - 1].item);
}

static PerfEra *
find_era (const PerfTasks *self, gint32 pid, gint32 tid, gint64 moment)
{
  return look_up (self, (guint32) pid, (guint32) tid, moment);
}

PerfEra *
perf_tasks_find_era (const PerfTasks *self, gint32 tid, gint64 moment)
{
  return look_up (self, ANY, (guint32) tid, moment);
}

StrataRangeVersion
perf_image_get_version (const PerfImage *self, gint64 moment)
{
  const StrataSortEntry *entries = (const StrataSortEntry *) self->versions->data;
  gsize n =
      self->versions->len > 0 ? strata_count_at_most (&entries->key, self->versions->len, sizeof *entries, moment) : 0;

  return n > 0 ? entries[n - 1].item : 0;
}

/* Applying changes */

/* It starts with the code of @parent, even after an exec: the kernel still has the old program's callers on its stack.
 */
static PerfImage *
add_image (PerfTasks *self, gint32 pid, gint64 moment, PerfImage *parent)
{
  PerfImage *image = image_new (pid);

  image->parent = parent;
  if (parent != NULL)
    g_array_append_vals (image->versions, &(StrataSortEntry){ G_MININT64, perf_image_get_version (parent, moment) }, 1);
  g_ptr_array_add (self->images, image);
  extend_timeline (self, (guint32) pid, ANY, moment, image);
  return image;
}

static PerfImage *
ensure_image (PerfTasks *self, gint32 pid, gint64 moment)
{
  PerfImage *image = look_up (self, (guint32) pid, ANY, moment);

  return image != NULL ? image : add_image (self, pid, 0, NULL);
}

static PerfEra *
add_era (PerfTasks *self, PerfTask *task, PerfImage *image, const char *name, gint64 moment)
{
  PerfEra *era = g_new (PerfEra, 1);

  *era = (PerfEra){ moment, task, image, name, .thread = STRATA_NONE };
  g_ptr_array_add (task->eras, era);
  g_ptr_array_add (image->eras, era);
  extend_timeline (self, (guint32) image->pid, (guint32) task->tid, moment, era);
  extend_timeline (self, ANY, (guint32) task->tid, moment, era);
  return era;
}

static PerfEra *
add_task (PerfTasks *self, PerfImage *image, gint32 tid, gint64 start, PerfEra *creator)
{
  PerfTask *task = g_new (PerfTask, 1);

  *task = (PerfTask){ self->tasks->len, tid, creator, start, .eras = g_ptr_array_new_with_free_func (era_free) };
  g_ptr_array_add (self->tasks, task);
  return add_era (self, task, image, tid == PERF_IDLE_TASK ? "swapper" : creator != NULL ? creator->name : NULL, start);
}

PerfEra *
perf_tasks_ensure_era (PerfTasks *self, gint32 pid, gint32 tid, gint64 moment)
{
  PerfEra *era = find_era (self, pid, tid, moment);

  return era != NULL ? era : add_task (self, ensure_image (self, pid, moment), tid, 0, NULL);
}

static void
apply_fork (PerfTasks *self, const Change *change)
{
  /* For a thread that was there before it, perf writes a record itself, and then the name and the mappings. */
  if ((change->misc & PERF_RECORD_MISC_FORK_EXEC) || change->moment == 0)
    {
      perf_tasks_ensure_era (self, change->pid, change->tid, change->moment);
      return;
    }

  PerfEra *creator = perf_tasks_ensure_era (self, change->parent_pid, change->parent_tid, change->moment);
  PerfImage *image = change->pid == change->tid ? add_image (self, change->pid, change->moment, creator->image)
                                                : ensure_image (self, change->pid, change->moment);

  if (change->pid == change->tid)
    {
      image->name = creator->image->name;
      image->program = creator->image->program;
      image->last_mapping = creator->image->last_mapping;
    }
  add_task (self, image, change->tid, change->moment, creator);
}

static void
apply_name (PerfTasks *self, const Change *change)
{
  PerfEra *era = perf_tasks_ensure_era (self, change->pid, change->tid, change->moment);
  PerfImage *image = era->image;
  gboolean is_exec = (change->misc & PERF_RECORD_MISC_COMM_EXEC) && change->moment > 0;

  /* Nothing is known of the process that perf forks to start its command, so that gets no image of its own. */
  if (is_exec && image->last_mapping == STRATA_NONE && image->parent == NULL)
    image->is_launched = TRUE;
  else if (is_exec)
    {
      image = add_image (self, change->pid, change->moment, image);
      image->is_exec = TRUE;
      image->is_launched = g_strcmp0 (era->name, "perf-exec") == 0 || g_strcmp0 (era->name, "perf") == 0;
    }
  if (change->pid == change->tid && (is_exec || !(image->is_exec || image->is_launched)))
    image->name = change->name;
  /* If another thread makes the exec, the main thread ends first, and that one takes over its id. */
  if (is_exec && era->task->end != 0)
    era = add_task (self, image, change->tid, change->moment, NULL);
  era->task->has_execed |= is_exec;
  if (era->image == image && (era->name == NULL || era->moment == change->moment))
    era->name = change->name;
  else if (era->image != image || era->name != change->name)
    add_era (self, era->task, image, change->name, change->moment);
}

static void
map_code (PerfTasks *self, PerfImage *image, guint32 index)
{
  const PerfMapping *mapping = perf_tasks_get_mapping (self, index);
  StrataRangeVersion version = perf_image_get_version (image, G_MAXINT64);
  guint64 end = mapping->address + mapping->size, known_end;
  const PerfMapping *known =
      perf_tasks_get_mapping (self, strata_range_history_find (&self->ranges, version, mapping->address, &known_end));

  /* A compiler at run time makes the same memory executable again and again. */
  if (known != NULL && known->kind == PERF_MAPS_ANONYMOUS && mapping->kind == PERF_MAPS_ANONYMOUS && known_end >= end)
    return;
  version = strata_range_history_assign (&self->ranges, version, mapping->address, end, index);
  g_array_append_vals (image->versions, &(StrataSortEntry){ mapping->moment, version }, 1);
}

static void
apply_mapping (PerfTasks *self, const Change *change)
{
  PerfMapping *mapping = perf_tasks_get_mapping (self, change->mapping);

  if (mapping->kind == PERF_MAPS_KERNEL && g_str_has_prefix (mapping->path, PERF_KERNEL_NAME))
    self->kernel = change->mapping;
  else if (mapping->kind >= PERF_MAPS_KERNEL && mapping->kind != PERF_MAPS_DATA)
    map_code (self, self->modules, change->mapping);
  else
    {
      PerfImage *image = ensure_image (self, change->pid, change->moment);
      const char *name = strrchr (mapping->path, '/');

      if (name != NULL && g_pattern_match_simple ("/jit-*.dump", name))
        image->jitdump = mapping->path;
      mapping->is_program = image->program == NULL && mapping->kind == PERF_MAPS_FILE && name != NULL;
      image->program = mapping->is_program ? mapping->path : image->program;
      mapping->previous = image->last_mapping;
      image->last_mapping = change->mapping;
      if (mapping->kind != PERF_MAPS_DATA)
        map_code (self, image, change->mapping);
    }
}

void
perf_tasks_apply (PerfTasks *self)
{
  strata_sort_by_time (self->changes);
  for (guint i = 0; i < self->changes->len; i++)
    {
      const Change *change = &g_array_index (self->changes, Change, i);

      if (change->type == PERF_RECORD_FORK)
        apply_fork (self, change);
      else if (change->type == PERF_RECORD_COMM)
        apply_name (self, change);
      else if (change->type == PERF_RECORD_EXIT)
        perf_tasks_ensure_era (self, change->pid, change->tid, change->moment)->task->end = change->moment;
      else
        apply_mapping (self, change);
    }
  g_array_set_size (self->changes, 0);
}
