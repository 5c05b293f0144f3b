#include "readers/gprofng/experiment.h"

#include "format/gprofng-export.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

gboolean
strata_experiment_is_export (const StrataExperiment *self)
{
  const char *collector = strata_log_get (self->log, "collector");

  return collector != NULL && g_str_has_prefix (collector, STRATA_EXPORT_COLLECTOR);
}

gboolean
strata_experiment_has_strata_events (const StrataExperiment *self)
{
  return strata_experiment_is_from_strata (self) || strata_experiment_is_export (self);
}

gboolean
strata_experiment_is_closed (const StrataExperiment *self)
{
  return self->log->exited || self->log->executed;
}

/* A process that is killed can leave half an element, but under gprofng only within a whole block. */
gboolean
strata_experiment_may_be_interrupted (const StrataExperiment *self, guint64 size)
{
  return !strata_experiment_is_closed (self)
         && (strata_experiment_is_from_strata (self) || size % self->log->block_size == 0);
}

gboolean
strata_experiment_has_states (const StrataExperiment *self)
{
  return strata_log_get_number (self->log, "profile.numstates", 1) == STRATA_N_STATES;
}

char *
strata_experiment_dup_path (const StrataExperiment *self, const char *file)
{
  return g_build_filename (self->directory, file, NULL);
}

gint64
strata_experiment_get_file_size (const StrataExperiment *self, const char *file)
{
  g_autofree char *path = strata_experiment_dup_path (self, file);
  GStatBuf status;

  return g_stat (path, &status) == 0 ? status.st_size : -1;
}

guint32
strata_experiment_add_thread (StrataExperiment *self, gint64 tid, StrataRange life)
{
  guint32 index = self->first_thread + strata_interner_add (&self->tids, tid, 0);

  if (index == self->profile->threads->len)
    {
      StrataThread added = { self->process, self->tids.len, tid, .start = life.start, .end = life.end };

      g_array_append_val (self->profile->threads, added);
    }

  StrataThread *thread = strata_profile_get_thread (self->profile, index);
  thread->start = MIN (thread->start, life.start);
  thread->end = MAX (thread->end, life.end);
  return index;
}

void
strata_experiment_warn (const StrataExperiment *self, StrataSeverity severity, StrataKinds kinds, const char *code,
                        const char *file, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  strata_warnings_add (self->profile->warnings, severity, kinds, code, "%s%s%s: %s", self->name,
                       file != NULL ? "/" : "", file != NULL ? file : "", text);
}

void
strata_experiment_warn_of_xml_damage (const StrataExperiment *self, const char *file, const StrataXmlDamage *damage)
{
  if (damage->is_cut && !strata_experiment_may_be_interrupted (self, damage->size))
    strata_experiment_warn (self, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-cut", file,
                            _ ("The file is cut off, so what it said last is missing."));
  if (damage->n_garbled > 0)
    strata_experiment_warn (self, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-garbled", file,
                            g_dngettext (GETTEXT_PACKAGE, "The text is garbled in %u place, which was skipped.",
                                         "The text is garbled in %u places, which were skipped.", damage->n_garbled),
                            damage->n_garbled);
}

guint32
strata_experiment_add_named_frame (const StrataExperiment *self, guint32 caller, const char *name)
{
  StrataProfile *profile = self->profile;
  StrataFrame frame = { STRATA_NONE, .function = strata_profile_intern (profile, name) };

  return strata_profile_add_stack (profile, caller, strata_profile_add_frame (profile, &frame));
}

void
strata_experiment_set_measured (const StrataExperiment *self, const char *metric, gboolean measured)
{
  guint index = strata_profile_get_metric_index (self->profile, strata_profile_find_metric (self->profile, metric));

  strata_profile_set_measured (self->profile, self->process, index, measured);
}

void
strata_experiment_mark_kind_measured (const StrataExperiment *self, StrataKind kind)
{
  for (guint i = 0; i < self->profile->metrics->len; i++)
    if (strata_profile_get_metric (self->profile, i)->kind == kind)
      strata_profile_set_measured (self->profile, self->process, i, TRUE);
}
