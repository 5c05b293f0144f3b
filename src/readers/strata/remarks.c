#include "readers/strata/remarks.h"

#include "base/units.h"
#include "format/obstacles.h"
#include "readers/common/own-collectors.h"
#include "readers/strata/processes.h"

#include <glib/gi18n-lib.h>
#include <sys/wait.h>

/* Unrecorded I/O below these limits comes from the loader or from the C library itself. */
#define NOTABLE_BYTES (256 * 1024)
#define NOTABLE_SHARE 0.01
#define NOTABLE_CPU 20000000
#define NOTABLE_CPU_SHARE 0.03
#define NOTABLE_UNSAMPLED_CPU 200000000
#define NOTABLE_UNSAMPLED_SHARE 0.4
/* The library needs about this long to start, on a busy machine. */
#define LONGEST_START 50000000
#define MAX_SURVIVORS 8

#define CALL_KINDS (STRATA_IO_KINDS | STRATA_HEAP_KINDS | STRATA_WAIT_KINDS)

static void G_GNUC_PRINTF (5, 6) warn (const StrataRecordingReader *self, StrataSeverity severity, StrataKinds kinds,
                                       const char *code, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  strata_warnings_add (self->profile->warnings, severity, kinds, code, "%s: %s", self->name, message);
}

static StrataObstacle
get_obstacle (const StrataNoteValue *note)
{
  return strata_note_is_set (note) && (guint64) note->number < STRATA_N_OBSTACLES ? note->number
                                                                                  : STRATA_OBSTACLE_UNKNOWN;
}

static void
remark_on_obstacles (StrataRecordingReader *self, const StrataRecordedImage *image)
{
  StrataProcess *process = strata_recorded_image_get_process (self, image);
  const StrataNoteValue *notes = image->notes;
  StrataObstacle obstacle = strata_recorded_image_get_traits (self, image, STRATA_TRAIT_STATIC) != 0
                                ? STRATA_OBSTACLE_STATIC
                                : get_obstacle (&notes[STRATA_NOTE_UNTRACED]);
  gint64 run_end = strata_profile_get_run (self->profile, self->run_index)->end;

  /* The recording ended just as the program began. */
  if (process->collector == &strata_untraced_collector && obstacle == STRATA_OBSTACLE_UNKNOWN
      && image->row.origin != STRATA_ORIGIN_FORK && !strata_note_is_set (&notes[STRATA_NOTE_EXIT])
      && image == image->first->last && run_end - process->start < LONGEST_START)
    process->is_vfork = TRUE;
  else if (process->collector == &strata_untraced_collector
           && (image->row.origin != STRATA_ORIGIN_FORK || strata_note_is_set (&notes[STRATA_NOTE_UNTRACED])))
    {
      g_autofree char *message = strata_describe_untraced (process->name, obstacle);

      warn (self, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "not-traced", "%s", message);
    }
  if (strata_note_is_set (&notes[STRATA_NOTE_WITHDRAWN]))
    warn (self, STRATA_SEVERITY_LOSS, CALL_KINDS, "tracing-ended",
          _ ("“%s” put itself under a seccomp filter, so its later I/O, lock waits and allocations were not recorded."),
          process->name);
  if (strata_note_is_set (&notes[STRATA_NOTE_UNSAMPLED]))
    {
      g_autofree char *message =
          strata_describe_unsampled (process->name, get_obstacle (&notes[STRATA_NOTE_UNSAMPLED]));

      warn (self, STRATA_SEVERITY_WARNING, STRATA_CLOCK_KINDS, "not-sampled", "%s", message);
    }
}

static void
remark_on_hidden_waits (StrataRecordingReader *self, const StrataRecordedImage *image)
{
  if (!image->has_hidden_waits)
    return;
  warn (self, STRATA_SEVERITY_WARNING, STRATA_CLOCK_KINDS, "waits-hidden", "%s",
        _ ("The kernel would not show why some threads waited, so their waits read Sleep and have no stack."));
  for (guint activity = STRATA_ACTIVITY_LOCK; activity < STRATA_ACTIVITY_WAIT_CPU; activity++)
    if (activity != STRATA_ACTIVITY_SLEEP && !image->has_visible_waits
        && !strata_note_is_set (&image->notes[STRATA_NOTE_TRACED]))
      strata_recording_set_measured (self, image, strata_activities[activity].id, FALSE);
}

static void
check_io (StrataRecordingReader *self, const StrataRecordedImage *image)
{
  gint64 unread = MAX (image->kernel_bytes[0] - image->traced_bytes[0], 0);
  gint64 unwritten = MAX (image->kernel_bytes[1] - image->traced_bytes[1], 0);
  double total = (double) image->kernel_bytes[0] + (double) image->kernel_bytes[1],
         missing = (double) (unread + unwritten);
  gboolean is_notable = missing >= NOTABLE_BYTES && missing >= NOTABLE_SHARE * total;
  g_autofree char *read = strata_format_value (STRATA_UNIT_BYTES, unread);
  g_autofree char *written = strata_format_value (STRATA_UNIT_BYTES, unwritten);

  strata_profile_add_fact (self->profile, image->process, "read-not-recorded", _ ("Reads Not Recorded"), read);
  strata_profile_add_fact (self->profile, image->process, "written-not-recorded", _ ("Writes Not Recorded"), written);
  if (missing > 0)
    warn (self, is_notable ? STRATA_SEVERITY_LOSS : STRATA_SEVERITY_NOTE, STRATA_IO_KINDS,
          is_notable ? "io-not-recorded" : "io-slightly-short",
          _ ("Not recorded in %s: %s read and %s written. The kernel counted these bytes, but the loader or a direct "
             "system "
             "call moved them, so they are in no file's totals."),
          strata_recorded_image_get_process (self, image)->label, read, written);
}

static const char *
find_deep_binding (const StrataRecordingReader *self, const StrataRecordedImage *image)
{
  /* A fork has its parent's libraries. */
  for (guint depth = 0;
       image->deep_binding == 0 && image->row.origin == STRATA_ORIGIN_FORK && image->parent != NULL && depth < 64;
       depth++)
    image = image->parent;
  return strata_recording_get_text (self, image->deep_binding);
}

/* Returns whether some of the image's releases may be missing, so that a leak could be false. */
static gboolean
remark_on_bypasses (StrataRecordingReader *self, const StrataRecordedImage *image)
{
  const char *name = strata_recorded_image_get_process (self, image)->name, *library = find_deep_binding (self, image);
  StrataBinaryTraits all = strata_recorded_image_get_traits (self, image, 0);
  StrataBinaryTraits allocators = strata_recorded_image_get_traits (self, image, STRATA_TRAIT_DEFINES_MALLOC);
  gboolean has_heap = (self->run.flags & STRATA_RUN_HEAP) != 0;
  gboolean is_bypassed = (all & STRATA_TRAIT_CALLS_ALLOCATOR)
                         || ((allocators & STRATA_TRAIT_DEFINES_NEW) && (all & STRATA_TRAIT_CALLS_NEW));

  if (library != NULL)
    warn (self, STRATA_SEVERITY_WARNING, CALL_KINDS, "calls-bypassed",
          has_heap ? _ ("“%s” loaded “%s” with RTLD_DEEPBIND or dlmopen, so that library's I/O, lock waits and heap "
                        "allocations were not recorded. Leaks cannot be told.")
                   : _ ("“%s” loaded “%s” with RTLD_DEEPBIND or dlmopen, so that library's I/O and lock waits were not "
                        "recorded."),
          name, library);
  if (has_heap && (allocators & STRATA_TRAIT_PROGRAM))
    warn (self, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "heap-not-recorded",
          _ ("“%s” has an allocator of its own, so its heap was not recorded."), name);
  else if (has_heap && is_bypassed)
    warn (self, STRATA_SEVERITY_WARNING, STRATA_HEAP_KINDS, "heap-bypassed",
          _ ("“%s” calls its allocator by other functions than malloc and free, such as jemalloc's operator new. Those "
             "allocations were not recorded, and leaks cannot be told."),
          name);
  return library != NULL || is_bypassed;
}

static void
remark_on_image (StrataRecordingReader *self, const StrataRecordedImage *image, gboolean has_lost_events,
                 gboolean has_end)
{
  const StrataNoteValue *exit = &image->notes[STRATA_NOTE_EXIT];

  remark_on_obstacles (self, image);
  remark_on_hidden_waits (self, image);
  if (strata_recording_measures (self, image, "iotime") && !has_lost_events && has_end)
    check_io (self, image);
  if (strata_note_is_set (&image->notes[STRATA_NOTE_TRACED])
      && (remark_on_bypasses (self, image) || has_lost_events
          || strata_note_is_set (&image->notes[STRATA_NOTE_WITHDRAWN])))
    {
      strata_recording_set_measured (self, image, "heapleakbytes", FALSE);
      strata_recording_set_measured (self, image, "heapleakcnt", FALSE);
    }
  if (image->first->process == self->first_process && strata_note_is_set (exit) && WIFSIGNALED ((int) exit->number))
    warn (self, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "killed",
          _ ("The program was ended by signal %s. The data is valid up to then."),
          strata_profile_intern_printf (self->profile, "%d (%s)", WTERMSIG ((int) exit->number),
                                        g_strsignal (WTERMSIG ((int) exit->number))));
}

static void
remark_on_cpu (const StrataRecordingReader *self)
{
  g_autofree char *unrecorded = strata_format_value (STRATA_UNIT_NS, self->unrecorded_cpu);
  g_autofree char *unsampled = strata_format_value (STRATA_UNIT_NS, self->cpu_without_stack);
  gboolean is_explained = FALSE;

  STRATA_FOR_EACH_IMAGE (self, image)
    is_explained |= strata_note_is_set (&image->notes[STRATA_NOTE_UNSAMPLED]);
  if (self->unrecorded_cpu >= NOTABLE_CPU && (double) self->unrecorded_cpu >= NOTABLE_CPU_SHARE * (double) self->cpu)
    warn (self, STRATA_SEVERITY_LOSS, STRATA_CLOCK_KINDS, "cpu-not-recorded",
          _ ("Not recorded: %s of CPU time. The kernel counted it, but it went to threads or processes that were too "
             "brief to be seen."),
          unrecorded);
  if (self->cpu_without_stack >= NOTABLE_UNSAMPLED_CPU && !is_explained
      && (double) self->cpu_without_stack >= NOTABLE_UNSAMPLED_SHARE * (double) self->cpu)
    warn (self, STRATA_SEVERITY_WARNING, STRATA_CLOCK_KINDS, "stacks-not-sampled",
          _ ("%s of CPU time has no stack, because it came in threads, processes or turns that were too brief to meet "
             "a tick."),
          unsampled);
}

static void
remark_on_survivors (const StrataRecordingReader *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n = 0;

  STRATA_FOR_EACH_IMAGE (self, image)
    if (strata_note_is_set (&image->notes[STRATA_NOTE_OUTLIVES]) && n++ <= MAX_SURVIVORS)
      g_string_append_printf (names, "%s%s", n > 1 ? ", " : "",
                              n > MAX_SURVIVORS ? "…" : strata_recorded_image_get_process (self, image)->label);
  if (n > 0)
    warn (self, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "processes-outlive",
          _ ("These processes outlived the command, and were recorded only up to its end: %s. “strata record --follow” "
             "waits for them."),
          names->str);
}

static void
remark_on_losses (const StrataRecordingReader *self, gboolean has_end)
{
  const StrataNoteValue *notes = self->run_notes;
  g_autofree char *n_lost = strata_format_value (STRATA_UNIT_COUNT, notes[STRATA_NOTE_EVENTS_LOST].number);
  gint64 flags = self->run.flags;

  if (!has_end)
    warn (self, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "not-closed", "%s",
          strata_blocks_is_growing (self->blocks)
              ? _ ("The recorder still runs. The data is valid as far as it goes.")
              : _ ("The recording has no end. The data is valid as far as it goes."));
  if (strata_note_is_set (&notes[STRATA_NOTE_STOPPED_EARLY]))
    warn (self, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "disk-full", "%s",
          _ ("Recording stopped early, because the disk was nearly full. The data is valid as far as it goes."));
  if (strata_note_is_set (&notes[STRATA_NOTE_EVENTS_LOST]))
    warn (self, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "events-lost", "%s %s",
          _ ("The recorder could not keep up, so totals are too low. Events lost:"), n_lost);
  if (strata_note_is_set (&notes[STRATA_NOTE_PERF_LOST]) && (flags & STRATA_RUN_FAULTS))
    warn (self, STRATA_SEVERITY_LOSS, STRATA_KIND_BIT (STRATA_KIND_COUNTER), "faults-lost", "%s",
          _ ("Page faults came too fast, so their totals are too low."));
  if (strata_note_is_set (&notes[STRATA_NOTE_PERF_LOST]))
    warn (self, STRATA_SEVERITY_NOTE, STRATA_CLOCK_KINDS, "perf-records-lost", "%s",
          _ ("Some perf events came too fast to be read. The spans at those times are estimates."));
  if ((flags & STRATA_RUN_FAULTS) && !(flags & STRATA_RUN_PERF_EVENTS))
    warn (self, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "faults-not-recorded", "%s",
          _ ("Page faults were not recorded, because the kernel does not allow perf events (see "
             "kernel.perf_event_paranoid)."));
  if (self->n_impossible > 0)
    warn (self, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "events-impossible", "%s",
          _ ("Some events are impossible, or belong to no known thread. They are left out."));
}

void
strata_recording_add_remarks (StrataRecordingReader *self, gboolean has_end)
{
  gboolean has_lost_events = strata_note_is_set (&self->run_notes[STRATA_NOTE_EVENTS_LOST]) || self->n_impossible > 0
                             || strata_blocks_may_lack (self->blocks, STRATA_BLOCK_HEAP)
                             || strata_blocks_may_lack (self->blocks, STRATA_BLOCK_IO);

  strata_blocks_warn (self->blocks, self->profile->warnings);
  remark_on_losses (self, has_end);
  if (self->run.flags & STRATA_RUN_ATTACHED)
    warn (self, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "states-only", "%s",
          _ ("Strata attached to a running process, so there are thread states and stacks, but no I/O."));
  STRATA_FOR_EACH_IMAGE (self, image)
    remark_on_image (self, image, has_lost_events, has_end);
  remark_on_cpu (self);
  remark_on_survivors (self);
}
