#include "app/share-bar.h"

#include <math.h>

struct _StrataShareBar
{
  GtkWidget parent_instance;
  double share;
};

G_DEFINE_FINAL_TYPE (StrataShareBar, strata_share_bar, GTK_TYPE_WIDGET)

static void
strata_share_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  double share = STRATA_SHARE_BAR (widget)->share;
  graphene_rect_t area = GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  GskRoundedRect outline;
  GdkRGBA color;

  if (isnan (share))
    return;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  gtk_snapshot_push_rounded_clip (snapshot, gsk_rounded_rect_init_from_rect (&outline, &area, area.size.height / 2));
  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0.5F, 0.5F, 0.5F, 0.15F }, &area);
  area.size.width = ceilf (area.size.width * (float) CLAMP (share, 0, 1));
  gtk_snapshot_append_color (snapshot, &color, &area);
  gtk_snapshot_pop (snapshot);
}

static void
strata_share_bar_class_init (StrataShareBarClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = strata_share_bar_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "sharebar");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
strata_share_bar_init (StrataShareBar *self)
{
  self->share = NAN;
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
}

GtkWidget *
strata_share_bar_new (void)
{
  return g_object_new (STRATA_TYPE_SHARE_BAR, NULL);
}

void
strata_share_bar_set_share (StrataShareBar *self, double share)
{
  self->share = share;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
