#include "app/summary/state-bar.h"

#include "app/widgets.h"
#include "base/units.h"
#include "chart/scene/palette.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define LEFTOVER STRATA_N_STATES
#define BAR_HEIGHT 22
#define SWATCH_SIZE 12

typedef struct
{
  double shares[LEFTOVER + 1];
} Shares;

static void
draw_shares (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const StrataPalette *palette = strata_get_window_palette ();
  const Shares *shares = data;
  double x = 0;

  for (guint part = 0; part <= LEFTOVER; part++)
    {
      StrataColor color = part < LEFTOVER ? strata_palette_get_state (palette, part) : palette->leftover;

      cairo_set_source_rgba (cr, strata_color_get_channel (color, 0), strata_color_get_channel (color, 1),
                             strata_color_get_channel (color, 2), strata_color_get_channel (color, 3));
      cairo_rectangle (cr, x, 0, shares->shares[part] * width, height);
      cairo_fill (cr);
      x += shares->shares[part] * width;
    }
}

static GtkWidget *
area_new (const Shares *shares, int height, GtkAccessibleRole role)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height", height, "valign",
                    GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN, "accessible-role", role, NULL);

  gtk_widget_add_css_class (area, "state-bar");
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_shares, g_memdup2 (shares, sizeof *shares), g_free);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (gtk_widget_queue_draw), area,
                           G_CONNECT_SWAPPED);
  return area;
}

static void
add_legend_item (GtkFlowBox *legend, guint part, gint64 time, double share)
{
  GtkBox *item = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  g_autofree char *amount = strata_format_value (STRATA_UNIT_NS, time), *percent = strata_format_share (share);
  g_autofree char *numbers = g_strdup_printf ("%s · %s", amount, percent);
  GtkWidget *value = gtk_label_new (numbers);
  Shares swatch = { 0 };

  swatch.shares[part] = 1;
  gtk_widget_set_css_classes (value, (const char *[]){ "dim-label", "numeric", NULL });
  gtk_box_append (item, area_new (&swatch, SWATCH_SIZE, GTK_ACCESSIBLE_ROLE_PRESENTATION));
  gtk_box_append (item, gtk_label_new (part < LEFTOVER ? _ (strata_states[part].title) : _ ("Leftover")));
  gtk_box_append (item, value);
  gtk_flow_box_append (legend, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", item, "focusable", FALSE, NULL));
}

GtkWidget *
strata_state_bar_new (const StrataRunSummary *summary)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 9));
  GtkFlowBox *legend = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "column-spacing", 12,
                                     "max-children-per-line", 4, NULL);
  Shares shares;

  for (guint part = 0; part <= LEFTOVER; part++)
    {
      gint64 time = MAX (part < LEFTOVER ? summary->states[part] : summary->leftover, 0);

      shares.shares[part] = (double) time / (double) MAX (summary->thread_time, 1);
      if (time > 0)
        add_legend_item (legend, part, time, shares.shares[part]);
    }

  GtkWidget *bar = area_new (&shares, BAR_HEIGHT, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_accessible_update_property (GTK_ACCESSIBLE (bar), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Thread time by state"), -1);
  gtk_box_append (box, bar);
  gtk_box_append (box, GTK_WIDGET (legend));
  return GTK_WIDGET (box);
}
