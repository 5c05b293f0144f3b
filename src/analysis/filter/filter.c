#include "analysis/filter/filter.h"

#include "analysis/filter/ambiguities.h"
#include "analysis/filter/bounds.h"
#include "analysis/filter/compiler.h"
#include "analysis/filter/evaluate.h"
#include "analysis/filter/parser.h"
#include "profile/heap-size.h"

struct _StrataFilter
{
  StrataProfile *profile;
  StrataSettings *settings;
  StrataPathsHandle *handle;
  StrataPaths *paths; /* NULL if it tests no stack */
  FilterProgram program;
  FilterMemo *memo;
  StrataFields fields;
  StrataPeriods periods;
  const StrataEdges *edges;
  gboolean is_finer_than_samples;
  gboolean needs_heap_sizes;
};

static void
note_property (StrataFilter *self, const FilterProperty *property)
{
  for (guint i = 0; i < property->n_fields; i++)
    self->fields |= STRATA_FIELD_BIT (property->fields[i]);
  if (property->flags & FILTER_OF_PROCESS)
    self->fields |= STRATA_FIELD_BIT (STRATA_FIELD_THREAD);
  if (!(property->flags & FILTER_OF_SAMPLE))
    self->is_finer_than_samples = TRUE;
  if (property->flags & FILTER_OF_HEAP_SIZE)
    self->needs_heap_sizes = TRUE;
  if (property->periods != 0)
    self->edges = strata_edges_get (self->profile);
  if (!strata_settings_follow_gprofng (self->settings))
    self->periods |= property->periods;
  self->periods |= property->periods & STRATA_PERIOD_OF_FILTER;
}

/* A filter without a program yet. @settings may be NULL. */
static StrataFilter *
filter_new_blank (StrataProfile *profile, StrataSettings *settings)
{
  StrataFilter *self = g_atomic_rc_box_new0 (StrataFilter);

  self->profile = strata_profile_ref (profile);
  self->settings = settings != NULL ? strata_settings_ref (settings) : strata_settings_new ();
  self->handle = strata_paths_handle_new (profile, self->settings);
  self->memo = filter_memo_new ();
  filter_program_init (&self->program);
  return self;
}

static gboolean
compile (StrataFilter *self, FilterSource *source)
{
  if (strata_settings_follow_gprofng (self->settings))
    source->edits = filter_edits_new ();

  g_autoptr (FilterNode) root = filter_parse (source);
  FilterEmitter emitter = { source, self->profile, self->settings, self->handle, NULL, &self->program };
  if (root == NULL || !filter_compile (&emitter, root))
    return FALSE;
  g_assert (emitter.depth == 1);
  self->paths = emitter.paths;
  for (guint i = 0; i < self->program.steps->len; i++)
    if (g_array_index (self->program.steps, FilterStep, i).type == FILTER_STEP_PROPERTY)
      note_property (self, g_array_index (self->program.steps, FilterStep, i).property);
  return TRUE;
}

/* Compiles against an empty profile, which reads no symbols. Returns NULL if @source has an error. */
static StrataFilter *
compile_without_profile (FilterSource *source, StrataSettings *settings)
{
  g_autoptr (StrataProfile) empty = strata_profile_new ();
  g_autoptr (StrataFilter) self = filter_new_blank (empty, settings);

  return compile (self, source) ? g_steal_pointer (&self) : NULL;
}

gboolean
strata_filter_check (const char *expression, StrataSettings *settings, guint *column, char **caution, GError **error)
{
  g_auto (FilterSource) source = { expression };
  g_autoptr (StrataFilter) filter = compile_without_profile (&source, settings);

  if (column != NULL)
    *column = source.column;
  if (caution != NULL)
    *caution = filter != NULL ? g_steal_pointer (&source.caution) : NULL;
  if (filter == NULL)
    g_propagate_error (error, g_steal_pointer (&source.error));
  return filter != NULL;
}

char *
strata_filter_spell_out (const char *expression)
{
  g_auto (FilterSource) source = { expression, filter_edits_new () };
  G_GNUC_UNUSED g_autoptr (StrataFilter) filter = compile_without_profile (&source, NULL);

  return filter_apply_edits (expression, expression + strlen (expression), source.edits);
}

/* Whether @expression tests stacks. */
static gboolean
needs_paths (const char *expression, StrataSettings *settings)
{
  g_auto (FilterSource) source = { expression };
  g_autoptr (StrataFilter) filter = compile_without_profile (&source, settings);

  return filter != NULL && filter->paths != NULL;
}

StrataFilter *
strata_filter_new (StrataProfile *profile, const char *expression, StrataSettings *settings, GCancellable *cancellable,
                   GError **error)
{
  g_auto (FilterSource) source = { expression };
  g_autoptr (StrataFilter) self = filter_new_blank (profile, settings);

  /* The compiler cannot be cancelled, so the paths are built first. */
  if (cancellable != NULL && needs_paths (expression, settings)
      && strata_paths_handle_load (self->handle, cancellable, error) == NULL)
    return NULL;
  if (!compile (self, &source))
    {
      g_propagate_error (error, g_steal_pointer (&source.error));
      return NULL;
    }
  if (self->program.critical_paths->len > 0 && !strata_profile_check_wakers (profile, error))
    return NULL;
  if (self->needs_heap_sizes && !strata_profile_load_heap_sizes (profile, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

StrataFilter *
strata_filter_ref (StrataFilter *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
filter_clear (gpointer data)
{
  StrataFilter *self = data;

  filter_program_clear (&self->program);
  filter_memo_free (self->memo);
  strata_paths_handle_free (self->handle);
  strata_settings_unref (self->settings);
  strata_profile_unref (self->profile);
}

void
strata_filter_unref (StrataFilter *self)
{
  g_atomic_rc_box_release_full (self, filter_clear);
}

StrataFields
strata_filter_get_fields (const StrataFilter *self)
{
  return self->fields;
}

StrataPeriods
strata_filter_get_periods (const StrataFilter *self)
{
  return self->periods;
}

gint64
strata_filter_find_edge (const StrataFilter *self, guint32 thread, gint64 time)
{
  const GPtrArray *paths = self->program.critical_paths;
  const GArray *others = self->program.edges;
  gint64 edge = G_MAXINT64;

  for (guint i = 0; i < paths->len && thread < self->profile->threads->len; i++)
    {
      gint64 next = strata_critical_path_find_edge (paths->pdata[i], thread, time);

      edge = MIN (edge, next);
    }
  for (guint i = 0; i < others->len; i++)
    edge = g_array_index (others, gint64, i) > time ? MIN (edge, g_array_index (others, gint64, i)) : edge;
  return edge;
}

const StrataCriticalPath *
strata_filter_get_critical_path (const StrataFilter *self)
{
  return self->program.critical_paths->len > 0 ? self->program.critical_paths->pdata[0] : NULL;
}

gboolean
strata_filter_is_finer_than_samples (const StrataFilter *self)
{
  return self->is_finer_than_samples;
}

static FilterScope
get_scope (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk)
{
  return (FilterScope){ self->profile, self->settings, self->paths,        events,
                        chunk,         self->edges,    self->periods != 0, self->program.critical_paths };
}

gboolean
strata_filter_may_match (const StrataFilter *self, const StrataEvents *events, const StrataChunk *outline)
{
  FilterScope scope = get_scope (self, events, outline);

  return filter_program_test_bounds (&self->program, &scope) != FILTER_PASSES_NONE;
}

static StrataChunk *
load_nothing (guint index, gpointer data)
{
  return NULL;
}

/* Tests an outline of which only the kind, the process and the threads are known. */
gboolean
strata_filter_may_keep_threads (const StrataFilter *self, StrataKind kind, guint32 process, StrataRange threads)
{
  StrataEvents events = { kind, STRATA_FIELD_BIT (STRATA_N_FIELDS) - 1, .load = load_nothing };
  StrataChunk outline = { 1, process };

  outline.columns[STRATA_FIELD_THREAD] = (StrataPackedColumn){ threads.start, threads.end - 1 };
  outline.columns[STRATA_FIELD_TIME].max = outline.columns[STRATA_FIELD_DURATION].max = STRATA_ALL_TIME.end;
  return strata_filter_may_match (self, &events, &outline);
}

gboolean
strata_filter_keeps_sample (const StrataFilter *self, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (self->profile, sample);
  StrataChunk outline = { .process = record->process };

  outline.columns[STRATA_FIELD_TIME] = (StrataPackedColumn){ MIN (record->start + 1, record->end), record->end };
  return strata_filter_may_match (self, NULL, &outline);
}

static guint
select_some (const StrataFilter *self, const FilterScope *scope, guint16 *rows)
{
  const FilterBitmap *known = filter_memo_find (self->memo, scope->chunk);
  FilterBitmap passed;

  if (known != NULL)
    return filter_bitmap_list_rows (known, scope->chunk->n_events, rows);
  filter_program_select (&self->program, scope, &passed);
  /* A chunk that is read on demand lasts for one scan only, so its result is not kept. */
  if (scope->events->load == NULL)
    filter_memo_add (self->memo, scope->chunk, &passed);
  return filter_bitmap_list_rows (&passed, scope->chunk->n_events, rows);
}

guint
strata_filter_select (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk, guint16 *rows)
{
  FilterScope scope = get_scope (self, events, chunk);
  FilterVerdict verdict = filter_program_test_bounds (&self->program, &scope);
  guint n_rows = verdict == FILTER_PASSES_ALL ? chunk->n_events : 0;

  if (verdict == FILTER_PASSES_SOME)
    return select_some (self, &scope, rows);
  for (guint i = 0; i < n_rows; i++)
    rows[i] = i;
  return n_rows;
}

void
strata_filter_test (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                    const StrataPieces *pieces, guint8 *passed)
{
  FilterScope scope = get_scope (self, events, chunk);
  FilterVerdict verdict = filter_program_test_bounds (&self->program, &scope);

  if (verdict == FILTER_PASSES_SOME)
    filter_program_test (&self->program, &scope, pieces, passed);
  else
    memset (passed, verdict == FILTER_PASSES_ALL, pieces->n_pieces);
}

void
strata_filter_evaluate (const StrataFilter *self, const StrataEvents *events, const StrataChunk *chunk,
                        const StrataPieces *pieces, gint64 *values)
{
  FilterScope scope = get_scope (self, events, chunk);

  filter_program_evaluate (&self->program, &scope, pieces, values);
}

GStrv
strata_filter_list_names (const StrataProfile *profile)
{
  StrataKinds kinds = 0;
  StrataFields fields = 0;

  for (guint i = 0; i < profile->events->len; i++)
    {
      const StrataEvents *events = profile->events->pdata[i];

      kinds |= STRATA_KIND_BIT (events->kind);
      fields |= events->fields;
    }
  return filter_property_list_names (kinds, (fields & STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED)) != 0);
}
