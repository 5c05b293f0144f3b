#include "app/comparison-bar.h"

#include "analysis/compare/heading.h"

#include <glib/gi18n.h>

static void
update_elapsed (GtkLabel *label, StrataViewState *state)
{
  GPtrArray *queries = strata_view_state_get_queries (state);
  g_autofree char *elapsed = strata_compare_describe_elapsed ((StrataQuery *const *) queries->pdata, queries->len);

  g_object_set (label, "label", elapsed, "tooltip-text", elapsed, NULL);
}

GtkWidget *
strata_comparison_bar_new (StrataViewState *state)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *elapsed =
      g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines", 5, "xalign", 0.0, NULL);
  const StrataViewSpec *spec = strata_view_state_get_spec (state);
  g_autofree char *baselines = strata_recordings_describe ((const char *const *) spec->baselines);
  g_autofree char *own = strata_recordings_describe ((const char *const *) spec->paths);
  g_autofree char *text = g_strdup_printf (_ ("%s against the baseline %s"), own, baselines);

  gtk_widget_add_css_class (bar, "comparison-bar");
  gtk_widget_add_css_class (elapsed, "heading");
  gtk_box_append (GTK_BOX (bar), elapsed);
  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_LABEL, "label", text, "hexpand", TRUE, "xalign", 1.0, "justify",
                                GTK_JUSTIFY_RIGHT, "wrap", TRUE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (bar), g_object_new (GTK_TYPE_BUTTON, "label", _ ("Swap"), "tooltip-text",
                                               _ ("Make the Other Run the Baseline"), "has-frame", FALSE, "action-name",
                                               "win.swap", "visible", strata_view_spec_can_swap (spec), NULL));
  gtk_box_append (GTK_BOX (bar), g_object_new (GTK_TYPE_BUTTON, "label", _ ("Stop Comparing"), "has-frame", FALSE,
                                               "action-name", "win.stop-comparing", NULL));
  g_signal_connect_object (state, "changed", G_CALLBACK (update_elapsed), elapsed, G_CONNECT_SWAPPED);
  update_elapsed (GTK_LABEL (elapsed), state);
  return bar;
}
