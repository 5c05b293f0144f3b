#include "app/code/gutter.h"

#include "app/widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define PADDING 6

typedef struct _Column Column;
struct _Column
{
  const StrataAnnotations *annotations;
  char *(*dup_text) (const Column *column, guint row);
  const StrataColumn *values; /* NULL for the columns that describe a row */
  float align;
};

static char *
dup_value (const Column *column, guint row)
{
  return strata_annotations_format_cell (column->annotations, column->values, row);
}

static char *
dup_line (const Column *column, guint index)
{
  const StrataListingRow *row = strata_listing_get_row (column->annotations->listing, index);

  return row->line > 0 && row->kind != STRATA_LISTING_REMARK ? g_strdup_printf ("%u", row->line) : g_strdup ("");
}

static char *
dup_address (const Column *column, guint index)
{
  const StrataListingRow *row = strata_listing_get_row (column->annotations->listing, index);

  return row->kind == STRATA_LISTING_INSTRUCTION ? g_strdup_printf ("%" G_GINT64_MODIFIER "x", row->address)
                                                 : g_strdup ("");
}

static char *
dup_bytes (const Column *column, guint index)
{
  const char *bytes = strata_listing_get_row (column->annotations->listing, index)->bytes;

  return g_strdup (bytes != NULL ? bytes : "");
}

static void
on_query_data (GtkSourceGutterRendererText *renderer, GObject *lines, guint row, const Column *column)
{
  const StrataAnnotations *annotations = column->annotations;
  g_autofree char *text = row < annotations->n_rows ? column->dup_text (column, row) : g_strdup ("");
  gboolean is_bold = column->values != NULL && row < annotations->n_rows && annotations->hot[row];
  /* The colours of a gutter are for line numbers, and too faint for values. */
  g_autofree char *markup =
      g_markup_printf_escaped ("<span weight='%s' color='%s' alpha='%u%%'>%s</span>", is_bold ? "bold" : "normal",
                               adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "white" : "black",
                               column->values != NULL ? 85 : 55, text);

  gtk_source_gutter_renderer_text_set_markup (renderer, markup, -1);
}

/* In characters, since the font has a fixed width. */
static glong
measure (const Column *column)
{
  glong widest = 0;

  for (guint row = 0; row < column->annotations->n_rows; row++)
    {
      g_autofree char *text = column->dup_text (column, row);

      widest = MAX (widest, g_utf8_strlen (text, -1));
    }
  return widest;
}

static void
free_column (gpointer column, GClosure *closure)
{
  g_free (column);
}

static void
add_column (GtkSourceView *view, GtkBox *titles, const char *title, Column column)
{
  glong n_characters = measure (&column);

  if (n_characters == 0 && column.values == NULL)
    return;

  GtkSourceGutterRenderer *renderer = gtk_source_gutter_renderer_text_new ();
  GtkWidget *label = strata_widget_with_tooltip (g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", column.align,
                                                               "margin-start", PADDING, "margin-end", PADDING, NULL),
                                                 column.values ? column.values->title : NULL);
  g_autofree char *sample = g_strnfill (n_characters, '0');
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (view), sample);
  int text_width, title_width;

  int position = 0;
  for (GtkWidget *earlier = gtk_widget_get_first_child (GTK_WIDGET (titles)); earlier != NULL;
       earlier = gtk_widget_get_next_sibling (earlier))
    position++;
  gtk_box_append (titles, label);
  gtk_widget_measure (label, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &title_width, NULL, NULL);
  pango_layout_get_pixel_size (layout, &text_width, NULL);

  int width = MAX (text_width + 2 * PADDING, title_width);
  gtk_widget_set_size_request (label, width - 2 * PADDING, -1);
  g_object_set (renderer, "xalign", column.align, "xpad", PADDING, "width-request", width, NULL);

  g_signal_connect_data (renderer, "query-data", G_CALLBACK (on_query_data), g_memdup2 (&column, sizeof column),
                         free_column, 0);
  g_object_set_data (G_OBJECT (label), "renderer", renderer);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT), renderer, position);
}

void
strata_gutter_fill (GtkSourceView *view, GtkBox *titles, const StrataAnnotations *annotations)
{
  for (GtkWidget *label; (label = gtk_widget_get_first_child (GTK_WIDGET (titles))) != NULL;)
    {
      gtk_source_gutter_remove (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT),
                                g_object_get_data (G_OBJECT (label), "renderer"));
      gtk_box_remove (titles, label);
    }
  if (annotations == NULL)
    return;

  for (guint i = 0; i < annotations->columns->len; i++)
    {
      g_autofree char *title = strata_annotations_dup_column_title (annotations->columns->pdata[i]);

      add_column (view, titles, title, (Column){ annotations, dup_value, annotations->columns->pdata[i], 1 });
    }
  add_column (view, titles, _ ("Line"), (Column){ annotations, dup_line, NULL, 1 });
  add_column (view, titles, _ ("Address"), (Column){ annotations, dup_address, NULL, 1 });
  add_column (view, titles, _ ("Bytes"), (Column){ annotations, dup_bytes, NULL, 0 });
}
