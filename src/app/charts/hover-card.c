#include "app/charts/hover-card.h"

#define POINTER_DISTANCE 14

GtkWidget *
strata_hover_card_new (void)
{
  return g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "can-target", FALSE, "xalign", 0.0, "max-width-chars", 64,
                       "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
}

void
strata_hover_card_set_text (GtkWidget *card, const char *text)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->end_index = strcspn (text, "\n");
  pango_attr_list_insert (attributes, bold);
  gtk_label_set_text (GTK_LABEL (card), text);
  gtk_label_set_attributes (GTK_LABEL (card), attributes);
}

void
strata_hover_card_allocate (GtkWidget *card, double pointer_x, double pointer_y, int parent_width, int parent_height)
{
  int least, width, height;

  gtk_widget_measure (card, GTK_ORIENTATION_HORIZONTAL, -1, &least, &width, NULL, NULL);
  width = MAX (least, MIN (width, parent_width - POINTER_DISTANCE));
  gtk_widget_measure (card, GTK_ORIENTATION_VERTICAL, width, NULL, &height, NULL, NULL);

  int x = (int) pointer_x + POINTER_DISTANCE, y = (int) pointer_y + POINTER_DISTANCE;
  if (y + height > parent_height)
    y = (int) pointer_y - POINTER_DISTANCE - height;
  gtk_widget_size_allocate (card, &(GtkAllocation){ MAX (MIN (x, parent_width - width), 0), MAX (y, 0), width, height },
                            -1);
}
