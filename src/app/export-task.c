#include "app/export-task.h"

#include "output/save.h"

#include <glib/gi18n.h>

void
strata_export_free (StrataExport *self)
{
  g_free (self->path);
  g_clear_pointer (&self->order, strata_order_unref);
  g_clear_pointer (&self->table, strata_table_unref);
  g_clear_pointer (&self->columns, g_array_unref);
  g_free (self->heading);
  g_free (self->remark);
  g_clear_pointer (&self->lanes, strata_lane_choices_free);
  g_clear_pointer (&self->chart, strata_chart_unref);
  g_clear_pointer (&self->queries, g_ptr_array_unref);
  g_free ((char *) self->viewport.filters);
  g_free ((char *) self->viewport.search);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self);
}

static gboolean
check_is_new (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT,
               _ ("“%s” exists already. To replace it, choose it by its whole name."), name);
  return FALSE;
}

static GBytes *
encode_chart (StrataExport *self, GCancellable *cancellable, GError **error)
{
  StrataChartSource source = { (StrataQuery *const *) self->queries->pdata, self->queries->len, self->metric,
                               .order = self->order, .lanes = self->lanes };

  if (self->chart == NULL)
    self->chart = strata_chart_new (self->kind, &source, cancellable, error);
  if (self->chart == NULL)
    return NULL;

  g_autoptr (StrataScene) scene = strata_chart_lay_out (self->chart, &self->viewport, cancellable, error);
  return scene != NULL ? self->image_format->encode (scene, STRATA_FIGURE_SCALE, error) : NULL;
}

gpointer
strata_export_run (gpointer export, GCancellable *cancellable, GError **error)
{
  StrataExport *self = export;

  if (self->must_be_new && !check_is_new (self->path, error))
    return NULL;
  if (self->profile_format != NULL)
    {
      StrataProfileExport request = { (StrataQuery *const *) self->queries->pdata,
                                      self->queries->len,
                                      self->metric,
                                      self->viewport.filters,
                                      cancellable,
                                      &self->remark };

      return strata_profile_export_save (&request, self->profile_format, self->path, error) ? self : NULL;
    }
  if (self->table != NULL)
    {
      StrataOrderSpec spec = strata_order_spec_for (self->table);

      self->order = strata_order_compute (self->table, &spec, cancellable, error);
      if (self->order == NULL)
        return NULL;
    }

  g_autoptr (StrataInputs) inputs = strata_inputs_new ((StrataQuery *const *) self->queries->pdata, self->queries->len);
  StrataReport report = { self->order, self->columns, .heading = self->heading };
  if (self->table_format != NULL && self->path != NULL)
    return strata_report_save (&report, self->table_format, self->path, inputs, error) ? self : NULL;
  if (self->table_format != NULL)
    {
      char *text = strata_report_to_string (&report, self->table_format);

      self->bytes = g_bytes_new_take (text, strlen (text));
    }
  else if (self->image_format != NULL)
    self->bytes = encode_chart (self, cancellable, error);

  if (self->bytes == NULL || (self->path != NULL && !strata_save_bytes (self->path, inputs, self->bytes, error)))
    return NULL;
  return self;
}
