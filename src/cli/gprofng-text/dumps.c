/* Prints every event with its stack, for dprofile, diotrace, dheap, dsync, dhwc and dumpgc. */
#include "analysis/query/scan.h"
#include "cli/gprofng-text/code-lookup.h"
#include "cli/gprofng-text/commands.h"

/* These print a time in ns as seconds, without the rounding of a double. */
#define TIME_FORMAT "%4" G_GUINT64_FORMAT ".%09" G_GUINT64_FORMAT
#define TIME_PARTS(ns) (guint64) (ns) / STRATA_SECOND, (guint64) (ns) % STRATA_SECOND

typedef struct
{
  guint32 process;
  GArray *ids; /* StrataEventId */
  GMutex lock;
} EventList;

typedef struct
{
  TextSession *session;
  const StrataProfile *profile;
  const StrataProcess *process;
  const StrataEvents *events;
  guint64 origin;
  StrataEventId id;
} Event;

static gint64
get_field (const Event *event, StrataField field)
{
  return strata_events_get (event->events, event->id, field);
}

static void
print_tick (const Event *event)
{
  static const char *const states[] = { "USER",      "SYSTEM", "TRAP",     "TFAULT",  "DFAULT",   "KFAULT",
                                        "USER_LOCK", "SLEEP",  "WAIT_CPU", "STOPPED", "LINUX_CPU" };
  guint64 state = get_field (event, STRATA_FIELD_TYPE);

  text_print (event->session, "    mstate = %d (%s), nticks = %" G_GINT64_FORMAT "\n", (int) state,
              state < G_N_ELEMENTS (states) ? states[state] : "?",
              event->process->tick > 0 ? get_field (event, STRATA_FIELD_AMOUNT) / event->process->tick : 1);
}

static void
print_io_call (const Event *event)
{
  static const char *const types[] = { "Read", "Write", "Open", "Close", "OtherIO" };
  const StrataDescriptor *descriptor =
      strata_profile_get_descriptor (event->profile, get_field (event, STRATA_FIELD_DESCRIPTOR));
  guint64 type = get_field (event, STRATA_FIELD_TYPE);
  const char *name = strata_profile_get_file (event->profile, descriptor->file)->name;
  gboolean is_description = *name == '<' && strchr (name, '>') == name + strlen (name) - 1;
  gboolean is_named =
      !is_description && (descriptor->fd < 0 || get_field (event, STRATA_FIELD_CATEGORY) == STRATA_OPERATION_OPEN);

  text_print (
      event->session, "    %sTrace%s: fd = %d, ofd = %d, vfd = %u, fstype = 0, rqst = " TIME_FORMAT "\n",
      types[type % G_N_ELEMENTS (types)], type >= G_N_ELEMENTS (types) ? "Error" : "",
      (int) get_field (event, STRATA_FIELD_FD), (int) get_field (event, STRATA_FIELD_SOURCE_FD), descriptor->number,
      TIME_PARTS (event->origin + get_field (event, STRATA_FIELD_TIME) - get_field (event, STRATA_FIELD_DURATION)));
  text_print_line (event->session, "    filename = `%s', nbytes = %" G_GINT64_FORMAT, is_named ? name : "NULL",
                   get_field (event, STRATA_FIELD_AMOUNT));
}

static void
print_heap_event (const Event *event)
{
  static const char *const types[] = { "malloc", "free", "realloc", "mmap", "munmap" };
  guint64 type = get_field (event, STRATA_FIELD_TYPE), size = type == 1 ? 0 : get_field (event, STRATA_FIELD_AMOUNT);

  text_print (event->session,
              "    type = %d (%s), size = %" G_GUINT64_FORMAT " (0x%" G_GINT64_MODIFIER
              "x), VADDR = 0x%016" G_GINT64_MODIFIER "x, OVADDR = 0x%016x\n",
              (int) type, type < G_N_ELEMENTS (types) ? types[type] : "?", size, size,
              get_field (event, STRATA_FIELD_ADDRESS), 0);
}

static void
print_counter_overflow (const Event *event)
{
  text_print (event->session, "    tag = %d, count = %" G_GINT64_FORMAT "\n",
              (int) get_field (event, STRATA_FIELD_TYPE), get_field (event, STRATA_FIELD_AMOUNT));
}

static void
print_event (const Event *event, const StrataQuery *query, guint number)
{
  static void (*const print_fields[STRATA_N_KINDS]) (const Event *event) = {
    [STRATA_KIND_CLOCK] = print_tick,
    [STRATA_KIND_IO] = print_io_call,
    [STRATA_KIND_HEAP] = print_heap_event,
    [STRATA_KIND_COUNTER] = print_counter_overflow,
  };
  const StrataPaths *paths = strata_query_get_paths (query);
  const StrataThread *thread = strata_profile_get_thread (event->profile, get_field (event, STRATA_FIELD_THREAD));
  guint32 stack = get_field (event, strata_stack_field (event->profile, event->session->settings, thread->process));
  guint64 time = get_field (event, STRATA_FIELD_TIME);

  text_print (event->session,
              "#%6u: %" G_GUINT64_FORMAT ", %3" G_GUINT64_FORMAT ".%09" G_GUINT64_FORMAT " (" TIME_FORMAT
              ") t = %u, cpu = %d, frames = %u\n",
              number, event->origin + time, TIME_PARTS (time - event->process->start),
              TIME_PARTS (event->origin + time), thread->number, (int) get_field (event, STRATA_FIELD_CPU),
              strata_paths_get_depth (paths, strata_paths_get_node (paths, stack)));
  if (print_fields[event->events->kind] != NULL)
    print_fields[event->events->kind](event);
  text_print_stack (event->session, query, stack, 10, TRUE);
  text_print (event->session, "\n");
}

static gboolean
is_of_process (const StrataChunk *chunk, gpointer list)
{
  return chunk->process == ((EventList *) list)->process;
}

static void
collect_events (StrataBatch *batch, gpointer data)
{
  EventList *list = data;

  g_mutex_lock (&list->lock);
  for (guint i = 0; i < batch->n_events; i++)
    g_array_append_vals (list->ids, &(StrataEventId){ STRATA_EVENT_ID (batch->chunk_index, batch->rows[i]) }, 1);
  g_mutex_unlock (&list->lock);
}

static int
compare_ids (gconstpointer first, gconstpointer second)
{
  StrataEventId a = *(const StrataEventId *) first, b = *(const StrataEventId *) second;

  return (a > b) - (a < b);
}

void
text_dump_events (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (StrataQuery) query = text_session_new_query (session);
  g_autoptr (GPtrArray) processes = text_session_list_processes (session, NULL);
  const StrataProfile *profile = text_session_get_profile (session);

  for (guint i = 0; query != NULL && i < processes->len && !ferror (session->output.stream); i++)
    {
      const StrataProcess *process = processes->pdata[i];
      g_autofree char *name = text_session_name_experiment (session, process);
      g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (StrataEventId));
      EventList list = { process - strata_profile_get_process (profile, 0), ids };
      Event event = { session, profile, process, strata_query_get_events (query, command->variant, 0),
                      strata_profile_get_run (profile, process->run)->origin };

      if (!strata_scan (query, event.events, is_of_process, collect_events, &list, NULL, &session->error))
        return;
      g_array_sort (ids, compare_ids);
      text_print (session, "\n");
      if (ids->len == 0)
        text_print_line (session, "No %s Packets in Experiment:  %s", command->text, name);
      else
        text_print_line (session, "Total %s Packets:  %u Experiment:  %s", command->text, ids->len, name);
      for (guint j = 0; j < ids->len && !ferror (session->output.stream); j++)
        {
          event.id = g_array_index (ids, StrataEventId, j);
          print_event (&event, query, j);
        }
    }
}

void
text_dump_collections (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const StrataProfile *profile = text_session_get_profile (session);

  for (guint i = 0; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);
      g_autofree char *name = text_session_name_experiment (session, process);
      g_autoptr (GString) rows = g_string_new (NULL);
      guint n_rows = 0;

      for (guint j = 0; j < profile->spans->len; j++)
        {
          const StrataSpan *span = strata_profile_get_span (profile, j);

          if (span->kind == STRATA_SPAN_GC && span->process == i)
            g_string_append_printf (rows, "%5u:%u," TIME_FORMAT "," TIME_FORMAT "," TIME_FORMAT "\n",
                                    process->number - 1, n_rows++, TIME_PARTS (span->start), TIME_PARTS (span->end),
                                    TIME_PARTS (span->end - span->start));
        }
      text_print_line (session, "# %u events in experiment %u: %s (PID %" G_GINT64_FORMAT ", %s)", n_rows,
                       process->number - 1, name, process->pid, process->name != NULL ? process->name : "");
      if (n_rows > 0)
        text_print (session, "# exp:idx     GC_start,        GC_end,   GC_duration\n%s", rows->str);
    }
}
