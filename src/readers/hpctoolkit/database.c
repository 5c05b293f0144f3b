#include "readers/hpctoolkit/database.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void
database_free (gpointer data)
{
  HpcDatabase *self = data;

  strata_interner_clear (&self->context_ids);
  strata_interner_clear (&self->statistic_ids);
  hpc_value_table_clear (&self->summary);
  g_array_unref (self->contexts);
  g_array_unref (self->metrics);
  g_array_unref (self->threads);
  g_array_unref (self->statistics);
  g_hash_table_unref (self->summary_columns);
  g_hash_table_unref (self->thread_columns);
  g_clear_pointer (&self->trace_ids, g_hash_table_unref);
  g_free (self);
}

HpcDatabase *
hpc_database_new (StrataLoad *load, const char *directory, const char *name)
{
  HpcDatabase *self = g_new0 (HpcDatabase, 1);
  HpcContext root = { STRATA_EMPTY_STACK, STRATA_NONE, STRATA_NONE };

  self->profile = load->profile;
  self->directory = strata_profile_intern_path (load->profile, directory);
  self->name = strata_profile_intern (load->profile, name);
  self->run = load->profile->runs->len;
  self->contexts = g_array_new (FALSE, FALSE, sizeof (HpcContext));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (HpcMetric));
  self->threads = g_array_new (FALSE, FALSE, sizeof (HpcThread));
  self->statistics = g_array_new (FALSE, FALSE, sizeof (double[HPC_N_STATISTICS]));
  self->summary_columns = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->thread_columns = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->ns_per_tick = 1;
  self->unknown_module = STRATA_NONE;
  g_array_append_val (self->contexts, root);
  strata_profile_keep (load->profile, self, database_free);
  return self;
}

const char *
hpc_database_get_path (HpcDatabase *self, const char *file)
{
  g_autofree char *path = g_build_filename (self->directory, file, NULL);

  return strata_profile_intern_path (self->profile, path);
}

gboolean
hpc_database_has_file (HpcDatabase *self, const char *file)
{
  return g_file_test (hpc_database_get_path (self, file), G_FILE_TEST_EXISTS);
}

void
hpc_database_report_damage (HpcDatabase *self, StrataKind kind, GError *error)
{
  gboolean trace = kind == STRATA_KIND_TRACE;

  strata_warnings_add (self->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (kind),
                       trace ? "trace-damaged" : "values-damaged",
                       trace ? _ ("The traces of “%s” are incomplete. %s")
                             : _ ("The values for each thread of “%s” are incomplete. %s"),
                       self->name, error->message);
  g_error_free (error);
}

guint32
hpc_database_add_object (HpcDatabase *self, const char *path)
{
  StrataProfile *profile = self->profile;
  const char *slash = strrchr (path, '/');
  StrataObject object = {
    .name = strata_profile_intern (profile, slash != NULL && slash[1] != '\0' ? slash + 1 : path),
    .recorded_path = strata_profile_intern (profile, path),
    .archive = self->directory,
    .run = self->run,
  };

  object.is_program = object.name == self->title;
  g_array_append_val (profile->objects, object);
  return profile->objects->len - 1;
}

static void
inherit_from_function (StrataFrame *frame, const StrataFrame *function)
{
  if (frame->object == STRATA_NONE || frame->scope != STRATA_SCOPE_INLINED)
    frame->object = function->object;
  if (frame->scope != STRATA_SCOPE_INLINED)
    frame->function_start = function->function_start;
  if (frame->function == NULL)
    frame->function = function->function;
}

guint32
hpc_database_add_context (HpcDatabase *self, guint64 id, guint32 parent, StrataFrame frame)
{
  const HpcContext *above = hpc_database_get_context (self, parent);
  HpcContext context = { .included_in = above->repeats_children ? above->included_in : parent,
                         .caller = above->caller,
                         .idle = above->idle };
  gboolean is_call = frame.scope == STRATA_SCOPE_FUNCTION || frame.scope == STRATA_SCOPE_INLINED;

  if (strata_interner_add (&self->context_ids, id, 0) != self->contexts->len)
    return STRATA_NONE;

  /* Functions of one name are told apart by where they are defined. */
  if (is_call)
    frame.function_start = (guint64) (frame.file != NULL ? g_str_hash (frame.file) : 0) << 32 | frame.line;
  if (above->caller == STRATA_NONE)
    frame.scope = STRATA_SCOPE_FUNCTION;
  else if (frame.scope != STRATA_SCOPE_FUNCTION)
    inherit_from_function (&frame, strata_profile_get_frame (self->profile, above->caller));
  if (frame.function == NULL)
    frame.function = strata_profile_intern (self->profile, "<unknown>");
  /* Only an entry point is in no module. */
  frame.is_entry = frame.object == STRATA_NONE && is_call && parent == HPC_ROOT_CONTEXT;
  if (frame.object == STRATA_NONE && is_call && parent != HPC_ROOT_CONTEXT)
    {
      if (self->unknown_module == STRATA_NONE)
        self->unknown_module = hpc_database_add_object (self, "<unknown module>");
      frame.object = self->unknown_module;
    }

  guint32 frame_id = strata_profile_add_frame (self->profile, &frame);
  context.stack = strata_profile_add_stack (self->profile, above->stack, frame_id);
  if (is_call || above->caller == STRATA_NONE)
    context.caller = frame_id;
  g_array_append_val (self->contexts, context);
  return self->contexts->len - 1;
}

guint32
hpc_database_add_metric (HpcDatabase *self, const char *name)
{
  HpcMetric metric = { strata_profile_intern (self->profile, name) };

  g_array_append_val (self->metrics, metric);
  return self->metrics->len - 1;
}

void
hpc_columns_add (GHashTable *columns, guint32 id, HpcColumn column)
{
  g_hash_table_insert (columns, GUINT_TO_POINTER (id), g_memdup2 (&column, sizeof column));
}

void
hpc_database_add_value (const HpcDatabase *self, HpcValueTable *value_table, guint32 context, const HpcColumn *column,
                        double value)
{
  const HpcContext *owner = hpc_database_get_context (self, context);
  gboolean own = hpc_database_get_metric (self, column->metric)->is_exclusive;

  if (own || !owner->repeats_children)
    hpc_value_table_add (value_table, context, own ? STRATA_NONE : owner->included_in, column->metric,
                         value * column->factor);
}

void
hpc_database_add_summary_value (HpcDatabase *self, guint32 context, const HpcColumn *column, double value)
{
  const double unknown[HPC_N_STATISTICS] = { NAN, NAN, NAN, NAN, NAN };

  if (column->statistic == HPC_STATISTIC_SUM)
    hpc_database_add_value (self, &self->summary, context, column, value);
  else if (!hpc_database_get_context (self, context)->repeats_children)
    {
      guint32 id = strata_interner_add (&self->statistic_ids, context, column->metric);

      if (id == self->statistics->len)
        g_array_append_vals (self->statistics, unknown, 1);
      ((double *) self->statistics->data)[(gsize) id * HPC_N_STATISTICS + column->statistic] = value;
    }
}
