#include "readers/perf/kernel.h"

#include <glib/gi18n-lib.h>
#include <sys/utsname.h>

void
perf_kernel_clear (PerfKernel *self)
{
  g_clear_pointer (&self->symbols, strata_kernel_symbols_free);
}

gboolean
perf_is_running_kernel (const PerfHeader *header, const char *build_id)
{
  g_autofree char *running = strata_running_kernel_dup_build_id ();
  struct utsname system;

  if (build_id != NULL)
    return g_strcmp0 (running, build_id) == 0;
  return uname (&system) == 0 && g_strcmp0 (header->host, system.nodename) == 0
         && g_strcmp0 (header->release, system.release) == 0;
}

/* The mapping's name ends in that of a symbol, and its offset is where that symbol was. Without a build id, the symbol
 * must still be there, which shows that the machine has not started another kernel since. */
static void
read_symbols (PerfKernel *self)
{
  const PerfRecording *recording = self->recording;
  const PerfMapping *mapping = perf_tasks_get_mapping (&recording->tasks, recording->tasks.kernel);
  const char *build_id = mapping != NULL && mapping->build_id != NULL
                             ? mapping->build_id
                             : g_hash_table_lookup (recording->header.build_ids, PERF_KERNEL_NAME);
  g_autofree char *copy =
      mapping != NULL ? perf_build_cache_find (self->cache, PERF_KERNEL_NAME, build_id, "kallsyms") : NULL;

  self->has_sought_symbols = TRUE;
  if (copy != NULL)
    self->symbols = strata_kernel_symbols_read (copy);
  if (self->symbols == NULL && mapping != NULL && !recording->profile->archive_only
      && perf_is_running_kernel (&recording->header, build_id))
    self->symbols = strata_kernel_symbols_read (STRATA_RUNNING_KERNEL_SYMBOLS);
  if (self->symbols != NULL)
    {
      guint64 anchor = strata_kernel_symbols_get_address (self->symbols, mapping->path + strlen (PERF_KERNEL_NAME));

      self->shift = anchor - mapping->offset;
      if (anchor == 0 || mapping->offset == 0 || (build_id == NULL && self->shift != 0))
        perf_kernel_clear (self);
    }
  if (self->symbols == NULL)
    perf_recording_warn (
        recording, WARNING, STRATA_ALL_KINDS, "kernel-symbols-missing", "%s",
        _ ("The kernel's functions have no names, because the symbols of the recorded kernel are not here or are "
           "hidden. Run “perf archive” as root on the machine that recorded, and put its file beside the recording."));
}

/* As the kernel names a module: "[snd_hda]" for ".../snd-hda.ko.xz". */
static char *
dup_object_name (const PerfMapping *mapping)
{
  if (mapping->kind != PERF_MAPS_MODULE || *mapping->path == '[')
    return g_strdup (mapping->kind == PERF_MAPS_KERNEL ? PERF_KERNEL_NAME : mapping->path);

  g_autofree char *base = g_path_get_basename (mapping->path);
  char *suffix = g_strrstr (base, ".ko");
  if (suffix != NULL)
    *suffix = '\0';
  return g_strdup_printf ("[%s]", g_strdelimit (base, "-", '_'));
}

/* The kernel's own range can be absurd and cover the modules, so those come first. It is empty if addresses were
 * hidden from perf. */
static PerfMapping *
find_mapping (const PerfTasks *tasks, guint64 address, gint64 moment)
{
  PerfMapping *kernel = perf_tasks_get_mapping (tasks, tasks->kernel);
  guint32 module =
      strata_range_history_find (&tasks->ranges, perf_image_get_version (tasks->modules, moment), address, NULL);

  if (module != STRATA_NONE)
    return perf_tasks_get_mapping (tasks, module);
  return kernel != NULL && (address - kernel->address < kernel->size || (kernel->address == 0 && kernel->size == 0))
             ? kernel
             : NULL;
}

StrataFrame
perf_kernel_get_frame (PerfKernel *self, guint64 address, gint64 moment)
{
  StrataProfile *profile = self->recording->profile;
  PerfMapping *mapping = find_mapping (&self->recording->tasks, address, moment);

  if (mapping == NULL)
    return (StrataFrame){ STRATA_NONE };
  if (mapping->object == STRATA_NONE)
    {
      g_autofree char *name = dup_object_name (mapping);

      mapping->object = strata_objects_add_kernel_group (self->recording->objects, name);
    }

  StrataFrame frame = { mapping->object, .function = strata_profile_get_object (profile, mapping->object)->name };
  if (mapping->kind == PERF_MAPS_KERNEL_SYMBOL)
    return frame;
  if (!self->has_sought_symbols)
    read_symbols (self);

  /* Modules move apart from the kernel, so their symbols hold only if it has not moved. */
  gboolean is_module = mapping->kind == PERF_MAPS_MODULE;
  const StrataKernelSymbol *symbol = self->symbols != NULL && (!is_module || self->shift == 0)
                                         ? strata_kernel_symbols_find (self->symbols, address + self->shift)
                                         : NULL;
  if (symbol != NULL && g_strcmp0 (symbol->module, is_module ? frame.function : NULL) == 0)
    {
      frame.function = strata_profile_intern (profile, symbol->name);
      frame.offset = address + self->shift - symbol->address;
    }
  return frame;
}
