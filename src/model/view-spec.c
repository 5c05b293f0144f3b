#include "model/view-spec.h"

#include "base/text.h"

#include <glib/gi18n.h>

void
strata_table_layout_reset (StrataTableLayout *self)
{
  g_hash_table_remove_all (self->shown);
  g_hash_table_remove_all (self->column_numbers);
  g_free (self->sort);
  g_free (self->metric);
  g_strfreev (self->order);
  *self = (StrataTableLayout){ self->shown, self->column_numbers };
}

static void
layout_free (gpointer data)
{
  StrataTableLayout *layout = data;

  strata_table_layout_reset (layout);
  g_hash_table_unref (layout->shown);
  g_hash_table_unref (layout->column_numbers);

  g_free (layout);
}

StrataViewSpec *
strata_view_spec_new (const char *const *paths)
{
  StrataViewSpec *self = g_new0 (StrataViewSpec, 1);

  self->paths = g_strdupv ((GStrv) paths);
  self->baselines = g_new0 (char *, 1);
  self->subject = g_new0 (char *, 1);
  self->filters = strata_filters_new ();
  self->settings = strata_settings_new ();
  self->visible_time = STRATA_ALL_TIME;
  self->lanes = strata_lane_choices_new ();
  self->layouts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, layout_free);
  return self;
}

static void
copy_choice (gpointer column, gpointer choice, gpointer target)
{
  g_hash_table_insert (target, g_strdup (column), choice);
}

static void
copy_layout (gpointer view, gpointer value, gpointer target)
{
  const StrataTableLayout *layout = value;
  StrataTableLayout *copy = strata_view_spec_get_layout (target, view);

  *copy = (StrataTableLayout){
    copy->shown,     copy->column_numbers, g_strdup (layout->sort),   layout->ascending,
    layout->numbers, layout->limit,        g_strdup (layout->metric), g_strdupv (layout->order)
  };
  g_hash_table_foreach (layout->shown, copy_choice, copy->shown);
  g_hash_table_foreach (layout->column_numbers, copy_choice, copy->column_numbers);
}

StrataViewSpec *
strata_view_spec_copy (const StrataViewSpec *self)
{
  StrataViewSpec *copy = g_memdup2 (self, sizeof *self);

  copy->paths = g_strdupv (self->paths);
  copy->baselines = g_strdupv (self->baselines);
  copy->page = g_strdup (self->page);
  copy->tab = g_strdup (self->tab);
  copy->lanes = strata_lane_choices_copy (self->lanes);
  copy->subject = g_strdupv (self->subject);
  strata_filters_ref (copy->filters);
  strata_settings_ref (copy->settings);
  copy->layouts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, layout_free);
  g_hash_table_foreach (self->layouts, copy_layout, copy);
  return copy;
}

void
strata_view_spec_free (StrataViewSpec *self)
{
  g_strfreev (self->paths);
  g_strfreev (self->baselines);
  g_free (self->page);
  g_free (self->tab);
  strata_lane_choices_free (self->lanes);
  g_strfreev (self->subject);
  strata_filters_unref (self->filters);
  strata_settings_unref (self->settings);
  g_hash_table_unref (self->layouts);
  g_free (self);
}

StrataTableLayout *
strata_view_spec_get_layout (StrataViewSpec *self, const char *view)
{
  StrataTableLayout *layout = g_hash_table_lookup (self->layouts, view);

  if (layout == NULL)
    {
      layout = g_new0 (StrataTableLayout, 1);
      layout->shown = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      layout->column_numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_hash_table_insert (self->layouts, g_strdup (view), layout);
    }
  return layout;
}

StrataNumbers
strata_table_layout_get_numbers (const StrataTableLayout *self, const char *column)
{
  gpointer chosen;

  return g_hash_table_lookup_extended (self->column_numbers, column, NULL, &chosen)
             ? (StrataNumbers) GPOINTER_TO_INT (chosen)
             : self->numbers;
}

gboolean
strata_view_spec_change_setting (StrataViewSpec *self, StrataSetting setting, const char *const *values, GError **error)
{
  StrataSettings *settings = strata_settings_with (self->settings, setting, values, error);

  if (settings == NULL)
    return FALSE;
  strata_settings_unref (self->settings);
  self->settings = settings;
  return TRUE;
}

char *
strata_recordings_describe (const char *const *paths)
{
  g_autofree char *name = g_filename_display_basename (paths[0]);
  g_autofree char *line = strata_text_one_line (name);
  guint n_more = g_strv_length ((GStrv) paths) - 1;

  return n_more > 0 ? g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more), line, n_more)
                    : g_steal_pointer (&line);
}

gboolean
strata_view_spec_can_swap (const StrataViewSpec *self)
{
  return g_strv_length (self->paths) == 1 && g_strv_length (self->baselines) == 1;
}

void
strata_view_spec_swap (StrataViewSpec *self)
{
  GStrv paths = self->paths;

  self->paths = self->baselines;
  self->baselines = paths;
}
