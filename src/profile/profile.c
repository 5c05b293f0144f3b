#include "profile/profile.h"

#include "base/sort.h"
#include "base/text.h"

#include <glib/gi18n.h>

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Kept;

/* The processes that measured one metric. */
typedef struct
{
  GArray *bits; /* guint8 */
  guint count;
} Measurers;

struct _StrataProfilePrivate
{
  GPtrArray *strings;
  GHashTable *string_ids;
  StrataInterner file_ids;
  StrataInterner frame_names;
  StrataInterner frame_ids;
  GArray *kept;
  GArray *measurers; /* Measurers, for each metric */
};

#define NEW_ARRAY(Type) g_array_new (FALSE, TRUE, sizeof (Type))

StrataProfile *
strata_profile_new (void)
{
  StrataProfile *self = g_atomic_rc_box_new0 (StrataProfile);

  self->runs = NEW_ARRAY (StrataRun);
  self->processes = NEW_ARRAY (StrataProcess);
  self->threads = NEW_ARRAY (StrataThread);
  self->samples = NEW_ARRAY (StrataSample);
  self->spans = NEW_ARRAY (StrataSpan);
  self->files = NEW_ARRAY (StrataFile);
  self->descriptors = NEW_ARRAY (StrataDescriptor);
  self->objects = NEW_ARRAY (StrataObject);
  self->mappings = NEW_ARRAY (StrataMapping);
  self->regions = NEW_ARRAY (StrataRegion);
  self->frames = NEW_ARRAY (StrataFrame);
  self->facts = NEW_ARRAY (StrataFact);
  self->spreads = NEW_ARRAY (StrataSpread);
  self->waits = NEW_ARRAY (StrataWait);
  self->releases = NEW_ARRAY (StrataRelease);
  self->loop_gaps = NEW_ARRAY (StrataLoopGap);
  self->metrics = strata_metrics_new_builtin ();
  self->events = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_events_free);
  self->warnings = strata_warnings_new ();
  self->repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_profile_unref);
  self->inputs = g_ptr_array_new_with_free_func (g_free);
  self->derived = strata_lazy_table_new ();

  self->priv = g_new0 (StrataProfilePrivate, 1);
  self->priv->strings = g_ptr_array_new_with_free_func (g_free);
  self->priv->string_ids = g_hash_table_new (g_str_hash, g_str_equal);
  self->priv->kept = NEW_ARRAY (Kept);
  self->priv->measurers = NEW_ARRAY (Measurers);

  strata_profile_intern_id (self, "");
  strata_profile_add_stack (self, STRATA_NONE, STRATA_NONE);
  return self;
}

static void
profile_clear (gpointer data)
{
  StrataProfile *self = data;
  StrataProfilePrivate *priv = self->priv;
  GArray *arrays[] = { self->runs,     self->processes,   self->threads,  self->samples, self->spans,
                       self->files,    self->descriptors, self->objects,  self->frames,  self->facts,
                       self->metrics,  self->spreads,     self->mappings, self->regions, self->waits,
                       self->releases, self->loop_gaps,   priv->kept };

  g_ptr_array_unref (self->repeats);
  g_ptr_array_unref (self->events);
  strata_lazy_table_free (self->derived);
  /* Later things may use earlier ones. */
  for (guint i = priv->kept->len; i-- > 0;)
    g_array_index (priv->kept, Kept, i).destroy (g_array_index (priv->kept, Kept, i).data);
  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  strata_interner_clear (&self->stacks);
  strata_warnings_free (self->warnings);
  g_ptr_array_unref (self->inputs);

  for (guint i = 0; i < priv->measurers->len; i++)
    g_array_unref (g_array_index (priv->measurers, Measurers, i).bits);
  g_array_unref (priv->measurers);
  strata_interner_clear (&priv->file_ids);
  strata_interner_clear (&priv->frame_names);
  strata_interner_clear (&priv->frame_ids);
  g_hash_table_unref (priv->string_ids);
  g_ptr_array_unref (priv->strings);
  g_free (priv);
}

StrataProfile *
strata_profile_ref (StrataProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
strata_profile_unref (StrataProfile *self)
{
  g_atomic_rc_box_release_full (self, profile_clear);
}

gint64
strata_profile_get_end (const StrataProfile *self)
{
  gint64 end = 0;

  for (guint i = 0; i < self->runs->len; i++)
    end = MAX (end, strata_profile_get_run (self, i)->end);
  return end;
}

const char *
strata_profile_get_string (const StrataProfile *self, guint32 id)
{
  return g_ptr_array_index (self->priv->strings, id);
}

guint32
strata_profile_get_n_strings (const StrataProfile *self)
{
  return self->priv->strings->len;
}

StrataEvents *
strata_profile_find_events (const StrataProfile *self, StrataKind kind)
{
  for (guint i = 0; i < self->events->len; i++)
    if (((StrataEvents *) g_ptr_array_index (self->events, i))->kind == kind)
      return g_ptr_array_index (self->events, i);
  return NULL;
}

StrataMetric *
strata_profile_find_metric (const StrataProfile *self, const char *id)
{
  for (guint i = 0; i < self->metrics->len; i++)
    if (g_str_equal (strata_profile_get_metric (self, i)->id, id))
      return strata_profile_get_metric (self, i);
  return NULL;
}

gboolean
strata_profile_measures (const StrataProfile *self, guint32 process, guint metric)
{
  if (metric >= self->priv->measurers->len)
    return FALSE;

  const GArray *bits = g_array_index (self->priv->measurers, Measurers, metric).bits;
  return process / 8 < bits->len && (g_array_index (bits, guint8, process / 8) >> process % 8 & 1);
}

void
strata_profile_set_measured (StrataProfile *self, guint32 process, guint metric, gboolean measured)
{
  if (strata_profile_measures (self, process, metric) == measured)
    return;
  while (self->priv->measurers->len <= metric)
    g_array_append_vals (self->priv->measurers, &(Measurers){ NEW_ARRAY (guint8) }, 1);

  Measurers *measurers = &g_array_index (self->priv->measurers, Measurers, metric);
  g_array_set_size (measurers->bits, MAX (measurers->bits->len, process / 8 + 1));
  g_array_index (measurers->bits, guint8, process / 8) ^= 1 << process % 8;
  measurers->count += measured ? 1 : -1;
  strata_profile_get_metric (self, metric)->recorded = measurers->count > 0;
}

guint
strata_profile_count_processes (const StrataProfile *self)
{
  guint count = 0;

  for (guint i = 0; i < self->processes->len; i++)
    count += !strata_profile_get_process (self, i)->is_exec;
  return count;
}

guint
strata_profile_count_threads (const StrataProfile *self)
{
  g_auto (StrataInterner) threads = { 0 };
  guint n_others = 0;

  for (guint i = 0; i < self->threads->len; i++)
    {
      const StrataThread *thread = strata_profile_get_thread (self, i);
      const StrataProcess *process = strata_profile_get_process (self, thread->process);

      if (thread->tid == process->pid && !process->collector->has_ranks)
        strata_interner_add (&threads, strata_process_get_pid_space (process), thread->tid);
      else
        n_others += !thread->is_renamed;
    }
  return threads.len + n_others;
}

gboolean
strata_profile_has_wakers (const StrataProfile *self)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (!strata_profile_get_run (self, i)->has_wakers)
      return FALSE;
  return self->runs->len > 0;
}

gboolean
strata_profile_has_binary (const StrataProfile *self)
{
  for (guint i = 0; i < self->objects->len; i++)
    if (strata_profile_get_object (self, i)->path != NULL)
      return self->stacks.len > 1;
  return FALSE;
}

const char *
strata_profile_find_fact (const StrataProfile *self, guint32 process, const char *id)
{
  for (guint i = 0; i < self->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (self, i);

      if (fact->process == process && g_str_equal (fact->id, id))
        return fact->value;
    }
  return NULL;
}

guint32
strata_profile_find_sample (const StrataProfile *self, guint32 process, gint64 time)
{
  const StrataProcess *owner = strata_profile_get_process (self, process);

  if (owner->n_samples == 0)
    return STRATA_NONE;

  const StrataSample *first = strata_profile_get_sample (self, owner->first_sample);
  gsize n_before = strata_count_at_most (&first->end, owner->n_samples, sizeof *first, time - 1);
  return time > first->start && n_before < owner->n_samples ? owner->first_sample + (guint32) n_before : STRATA_NONE;
}

void
strata_profile_keep (StrataProfile *self, gpointer data, GDestroyNotify destroy)
{
  Kept kept = { data, destroy };

  g_array_append_val (self->priv->kept, kept);
}

typedef struct
{
  StrataProfile *profile;
  StrataDeriveFunc derive;
  gpointer data;
} Derivation;

static gpointer
run_derivation (gpointer data, GCancellable *cancellable)
{
  const Derivation *derivation = data;

  return derivation->derive (derivation->profile, derivation->data, cancellable);
}

gpointer
strata_profile_get_derived (StrataProfile *self, const char *key, StrataDeriveFunc derive, gpointer data,
                            GDestroyNotify destroy, GCancellable *cancellable, GError **error)
{
  return strata_lazy_value_get (strata_lazy_table_get (self->derived, key, destroy), run_derivation,
                                &(Derivation){ self, derive, data }, cancellable, error);
}

static guint32
intern_bytes (StrataProfile *self, const char *bytes)
{
  gpointer id;

  if (!g_hash_table_lookup_extended (self->priv->string_ids, bytes, NULL, &id))
    {
      char *copy = g_strdup (bytes);

      id = GUINT_TO_POINTER (self->priv->strings->len);
      g_ptr_array_add (self->priv->strings, copy);
      g_hash_table_insert (self->priv->string_ids, copy, id);
    }
  return GPOINTER_TO_UINT (id);
}

guint32
strata_profile_intern_id (StrataProfile *self, const char *bytes)
{
  if (g_utf8_validate (bytes, -1, NULL))
    return intern_bytes (self, bytes);

  g_autofree char *text = strata_text_from_bytes (bytes);
  return intern_bytes (self, text);
}

const char *
strata_profile_intern (StrataProfile *self, const char *bytes)
{
  return bytes != NULL ? strata_profile_get_string (self, strata_profile_intern_id (self, bytes)) : NULL;
}

const char *
strata_profile_intern_path (StrataProfile *self, const char *bytes)
{
  return bytes != NULL ? strata_profile_get_string (self, intern_bytes (self, bytes)) : NULL;
}

const char *
strata_profile_intern_printf (StrataProfile *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return strata_profile_intern (self, bytes);
}

guint32
strata_profile_add_file (StrataProfile *self, const char *name)
{
  guint32 id = strata_interner_add (&self->priv->file_ids, intern_bytes (self, name), 0);

  if (id == self->files->len)
    {
      StrataFile file = { strata_profile_intern (self, name), NULL };

      g_array_append_val (self->files, file);
    }
  return id;
}

guint32
strata_profile_add_frame (StrataProfile *self, const StrataFrame *frame)
{
  guint64 name = 0;

  /* The strings are interned, so their addresses identify them. */
  if (frame->function != NULL)
    {
      StrataInterner *names = &self->priv->frame_names;

      name = strata_interner_add (names, (guintptr) frame->function, (guintptr) frame->file);
      name = strata_interner_add (names, name, (guint64) frame->line << 8 | frame->scope);
      name = strata_interner_add (names, ~name, frame->function_start) + 1;
    }

  guint32 id = strata_interner_add (&self->priv->frame_ids, name << 32 | frame->object, frame->offset);
  if (id == self->frames->len)
    g_array_append_vals (self->frames, frame, 1);
  return id;
}

guint32
strata_profile_add_stack (StrataProfile *self, guint32 caller, guint32 frame)
{
  return strata_interner_add_child (&self->stacks, caller, 0, frame);
}

void
strata_profile_add_fact (StrataProfile *self, guint32 process, const char *id, const char *title, const char *value)
{
  StrataFact fact = { process, strata_profile_intern (self, id), strata_profile_intern (self, title),
                      strata_profile_intern (self, value) };

  if (value != NULL)
    g_array_append_val (self->facts, fact);
}

StrataMetric *
strata_profile_ensure_own_metric (StrataProfile *self, StrataKind kind, const char *title, StrataUnit unit,
                                  double scale)
{
  const char *name = strata_profile_intern (self, title), *id = name;
  guint category = 0;

  for (guint i = 0; i < self->metrics->len; i++)
    {
      StrataMetric *metric = strata_profile_get_metric (self, i);

      if (metric->kind == kind && metric->title == name && metric->unit == unit && metric->scale == scale)
        return metric;
      category += metric->kind == kind;
    }
  /* The exports have keys with these names beside those of the metrics. */
  while (strata_profile_find_metric (self, id) != NULL
         || g_strv_contains ((const char *const[]){ "", "name", "children", NULL }, id))
    id = strata_profile_intern_printf (self, "%s-%s", kind == STRATA_KIND_COUNTER ? "hwc" : "sum", id);

  StrataMetric added = { id, name, unit, kind, STRATA_MEASURE_AMOUNT, category, category, .scale = scale };
  g_array_append_val (self->metrics, added);
  return strata_profile_get_metric (self, self->metrics->len - 1);
}

const StrataMetric *
strata_profile_ensure_counter (StrataProfile *self, const char *title)
{
  return strata_profile_ensure_own_metric (self, STRATA_KIND_COUNTER, title, STRATA_UNIT_COUNT, 0);
}

StrataEvents *
strata_profile_ensure_events (StrataProfile *self, StrataKind kind, StrataFields fields)
{
  StrataEvents *events = strata_profile_find_events (self, kind);

  if (events == NULL)
    {
      events = strata_events_new (kind, fields);
      g_ptr_array_add (self->events, events);
    }
  events->fields |= fields;
  return events;
}

const char *
strata_profile_get_wake_advice (const StrataProfile *self)
{
  const char *advice = self->processes->len > 0 ? strata_profile_get_process (self, 0)->collector->wake_advice : NULL;

  return advice != NULL ? _ (advice) : NULL;
}
