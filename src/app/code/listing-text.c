#include "app/code/listing-text.h"

#include <adwaita.h>

/* A text view lays out a whole line at once, and generated code can have megabytes on one. */
#define LONGEST_LINE 1000

static void
follow_style (GtkSourceBuffer *buffer)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();
  GtkTextTag *remark = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (GTK_TEXT_BUFFER (buffer)), "remark");

  g_object_set (remark, "foreground", is_dark ? "#99c1f1" : "#1a5fb4", NULL);

  gtk_source_buffer_set_style_scheme (
      buffer, gtk_source_style_scheme_manager_get_scheme (schemes, is_dark ? "Adwaita-dark" : "Adwaita"));
}

GtkSourceBuffer *
strata_listing_text_new (void)
{
  GtkSourceBuffer *buffer =
      g_object_new (GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  GtkTextBuffer *text = GTK_TEXT_BUFFER (buffer);

  /* Translucent, so that they suit both styles. */
  gtk_text_buffer_create_tag (text, "hot", "paragraph-background", "rgba(255,120,0,0.22)", NULL);
  gtk_text_buffer_create_tag (text, "remark", "paragraph-background", "rgba(53,132,228,0.12)", "style",
                              PANGO_STYLE_ITALIC, NULL);
  gtk_text_buffer_create_tag (text, "heading", "weight", PANGO_WEIGHT_BOLD, "pixels-above-lines", 8, NULL);
  gtk_text_buffer_create_tag (text, "source", "paragraph-background", "rgba(128,128,128,0.14)", NULL);
  gtk_text_buffer_create_tag (text, "call", "underline", PANGO_UNDERLINE_SINGLE, NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (follow_style), buffer,
                           G_CONNECT_SWAPPED);
  follow_style (buffer);
  return buffer;
}

static void
append_line (GString *text, const char *line)
{
  guint length = 0;

  for (; *line != '\0' && length < LONGEST_LINE; line = g_utf8_next_char (line), length++)
    {
      gunichar character = g_utf8_get_char (line);
      gboolean breaks = g_unichar_iscntrl (character) || character == 0x2028 || character == 0x2029;

      g_string_append_unichar (text, breaks && character != '\t' ? ' ' : character);
    }
  if (*line != '\0')
    g_string_append (text, "…");
}

/* Remarks become comments, so that a quote in one does not upset the colours of the code below. */
static char *
dup_text (const StrataListing *listing, GtkSourceLanguage *language)
{
  const char *comment = language != NULL ? gtk_source_language_get_metadata (language, "line-comment-start") : NULL;
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < listing->rows->len; i++)
    {
      const StrataListingRow *row = strata_listing_get_row (listing, i);

      g_string_append (text, i > 0 ? "\n" : "");
      if (row->kind == STRATA_LISTING_REMARK && comment != NULL)
        g_string_append_printf (text, "%s ", comment);
      append_line (text, row->text);
    }
  return g_string_free (text, FALSE);
}

static void
tag_line (GtkTextBuffer *buffer, const char *tag, guint row, const char *from)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_line (buffer, &start, (int) row);
  end = start;
  gtk_text_iter_forward_line (&end);
  if (from != NULL)
    gtk_text_iter_forward_search (&start, from, 0, &start, NULL, &end);
  gtk_text_buffer_apply_tag_by_name (buffer, tag, &start, &end);
}

static void
tag_kinds (GtkTextBuffer *buffer, const StrataListing *listing, gboolean is_source)
{
  for (guint i = 0; i < listing->rows->len; i++)
    {
      const StrataListingRow *row = strata_listing_get_row (listing, i);

      if (row->kind == STRATA_LISTING_REMARK || row->kind == STRATA_LISTING_HEADING)
        tag_line (buffer, row->kind == STRATA_LISTING_REMARK ? "remark" : "heading", i, NULL);
      else if (row->kind == STRATA_LISTING_SOURCE && !is_source)
        tag_line (buffer, "source", i, NULL);
      else if (row->callee != NULL)
        tag_line (buffer, "call", i, "<");
    }
}

gboolean
strata_listing_text_fill (GtkSourceBuffer *source_buffer, const StrataAnnotations *annotations)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (source_buffer);
  const StrataListing *listing = annotations->listing;
  gboolean is_source = strata_table_find_column (annotations->table, "address") == NULL;
  g_autofree char *name = is_source && listing->file != NULL ? g_filename_display_basename (listing->file) : NULL;
  GtkSourceLanguage *language =
      name != NULL && *name != '\0'
          ? gtk_source_language_manager_guess_language (gtk_source_language_manager_get_default (), name, NULL)
          : NULL;
  g_autofree char *text = dup_text (listing, language);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);

  g_autofree char *old_text = gtk_text_buffer_get_text (buffer, &start, &end, TRUE);
  gboolean is_new = !g_str_equal (text, old_text);
  gtk_text_buffer_remove_tag_by_name (buffer, "hot", &start, &end);
  if (is_new)
    {
      gtk_source_buffer_set_language (source_buffer, language);
      gtk_text_buffer_set_text (buffer, text, -1);
      tag_kinds (buffer, listing, is_source);
    }
  for (guint row = 0; row < annotations->n_rows; row++)
    if (annotations->hot[row])
      tag_line (buffer, "hot", row, NULL);
  return is_new;
}
