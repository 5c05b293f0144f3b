/* The label that describes what is under the pointer, and follows the pointer within its parent. */
#pragma once

#include <gtk/gtk.h>

/* The card starts hidden. */
GtkWidget *strata_hover_card_new (void);
/* @text is plain text. Its first line is shown in bold. */
void strata_hover_card_set_text (GtkWidget *card, const char *text);
/* Puts the card beside the pointer, and keeps it inside its parent. Call it from the parent's size_allocate(). */
void strata_hover_card_allocate (GtkWidget *card, double pointer_x, double pointer_y, int parent_width,
                                 int parent_height);
