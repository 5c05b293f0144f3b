/* The text that a chart view shows beside the pointer. */
#include "app/charts/chart-view-private.h"

#define CARD_DISTANCE 14
/* A lower view has no room for the card, and uses a tooltip. */
#define MIN_CARD_ROOM 180

void
strata_chart_view_allocate_card (StrataChartView *self)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  int least, width, height;

  gtk_widget_measure (priv->card, GTK_ORIENTATION_HORIZONTAL, -1, &least, &width, NULL, NULL);
  width = MAX (least, MIN (width, priv->width - CARD_DISTANCE));
  gtk_widget_measure (priv->card, GTK_ORIENTATION_VERTICAL, width, NULL, &height, NULL, NULL);

  int x = (int) priv->pointer_x + CARD_DISTANCE, y = (int) priv->pointer_y + CARD_DISTANCE;
  if (y + height > priv->height)
    y = (int) priv->pointer_y - CARD_DISTANCE - height;
  gtk_widget_size_allocate (priv->card,
                            &(GtkAllocation){ MAX (MIN (x, priv->width - width), 0), MAX (y, 0), width, height }, -1);
}

/* A tooltip that is set as a property would replace the accessible description. */
gboolean
strata_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const char *text = strata_chart_view_get_private (STRATA_CHART_VIEW (widget))->tooltip;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

void
strata_chart_view_set_card (StrataChartView *self, const char *text)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  gboolean has_room = priv->height >= MIN_CARD_ROOM;

  if (!priv->has_pointer)
    text = NULL;
  g_free (priv->tooltip);
  priv->tooltip = has_room ? NULL : g_strdup (text);
  gtk_widget_set_visible (priv->card, has_room && text != NULL);
  if (text == NULL || !has_room)
    return;

  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
  bold->end_index = strcspn (text, "\n");
  pango_attr_list_insert (attributes, bold);
  gtk_label_set_text (GTK_LABEL (priv->card), text);
  gtk_label_set_attributes (GTK_LABEL (priv->card), attributes);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}
