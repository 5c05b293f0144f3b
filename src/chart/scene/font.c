#include "chart/scene/font.h"

#include "base/text.h"

#include <pango/pangocairo.h>

static const struct
{
  double size;
  gboolean bold;
} styles[STRATA_N_FONTS] = {
  [STRATA_FONT_BODY] = { 13, FALSE },
  [STRATA_FONT_SMALL] = { 12, FALSE },
  [STRATA_FONT_HEADING] = { 13, TRUE },
  [STRATA_FONT_TITLE] = { 19, TRUE },
};

/* Shaping a label with Pango costs as much as a thousand boxes, so a label is measured by adding up the cached widths
 * of its characters. */
typedef struct
{
  PangoLayout *layout;
  PangoLayout *hinted;  /* with whole-pixel advances, for a picture at scale 1 */
  GHashTable *advances; /* character → width in Pango units, plus one */
} Face;

/* Only one thread at a time may use Pango's objects. */
G_LOCK_DEFINE_STATIC (faces);
static Face faces[STRATA_N_FONTS];

static PangoLayout *
create_layout (StrataFont font, gboolean is_hinted)
{
  static PangoFontMap *map;
  g_autoptr (PangoFontDescription) description = pango_font_description_new ();
  cairo_font_options_t *options = cairo_font_options_create ();

  if (map == NULL)
    map = pango_cairo_font_map_new ();

  PangoContext *context = pango_font_map_create_context (map);
  cairo_font_options_set_hint_metrics (options, is_hinted ? CAIRO_HINT_METRICS_ON : CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, is_hinted);

  PangoLayout *layout = pango_layout_new (context);
  pango_font_description_set_family (description, STRATA_FONT_FAMILIES);
  pango_font_description_set_absolute_size (description, styles[font].size * PANGO_SCALE);
  pango_font_description_set_weight (description, styles[font].bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, description);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  g_object_unref (context);
  return layout;
}

static Face *
get_face_locked (StrataFont font)
{
  if (faces[font].layout == NULL)
    faces[font] = (Face){ create_layout (font, FALSE), create_layout (font, TRUE), g_hash_table_new (NULL, NULL) };
  return &faces[font];
}

/* Returns the width of the text, in Pango units. */
static int
set_text (PangoLayout *layout, const char *text, int length)
{
  int width;

  pango_layout_set_text (layout, text, length);
  pango_layout_get_size (layout, &width, NULL);
  return width;
}

double
strata_font_measure_character (StrataFont font, gunichar character)
{
  gpointer key = GUINT_TO_POINTER (character);

  G_LOCK (faces);
  Face *face = get_face_locked (font);
  int advance = GPOINTER_TO_INT (g_hash_table_lookup (face->advances, key)) - 1;
  if (advance < 0)
    {
      char bytes[6];
      int length = g_unichar_to_utf8 (character, bytes);
      int exact = set_text (face->layout, bytes, length), hinted = set_text (face->hinted, bytes, length);

      advance = MAX (exact, hinted);
      g_hash_table_insert (face->advances, key, GINT_TO_POINTER (advance + 1));
    }
  G_UNLOCK (faces);
  return (double) advance / PANGO_SCALE;
}

static double
measure_character (StrataFont font, const char *character)
{
  return strata_font_measure_character (font, g_utf8_get_char (character));
}

double
strata_font_get_size (StrataFont font)
{
  return styles[font].size;
}

gboolean
strata_font_is_bold (StrataFont font)
{
  return styles[font].bold;
}

double
strata_font_get_baseline_offset (StrataFont font)
{
  return styles[font].size * 0.34;
}

char *
strata_font_dup_printable (const char *bytes)
{
  g_autofree char *valid = strata_text_from_bytes (bytes);

  return strata_text_one_line (valid);
}

double
strata_font_measure (StrataFont font, const char *text)
{
  g_autofree char *line = strata_font_dup_printable (text);
  double width = 0;

  for (const char *p = line; *p != '\0'; p = g_utf8_next_char (p))
    width += measure_character (font, p);
  return width;
}

/* Returns the end of the longest prefix of @text that fits in *@room, and subtracts its width from *@room. */
static const char *
take_start (StrataFont font, const char *text, double *room)
{
  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      double advance = measure_character (font, text);

      if (advance > *room + 0.01)
        break;
      *room -= advance;
    }
  return text;
}

static const char *
take_end (StrataFont font, const char *text, double room)
{
  const char *start = text + strlen (text);

  while (start > text && (room -= measure_character (font, g_utf8_prev_char (start))) >= 0)
    start = g_utf8_prev_char (start);
  return start;
}

char *
strata_font_fit (StrataFont font, const char *text, double width, StrataShorten shorten)
{
  g_autofree char *line = strata_font_dup_printable (text);
  double room = width;

  if (*take_start (font, line, &room) == '\0')
    return g_steal_pointer (&line);

  width -= measure_character (font, STRATA_ELLIPSIS);
  double end_room = shorten == STRATA_SHORTEN_MIDDLE ? width * 0.6 : 0;
  room = width - end_room;
  const char *cut = take_start (font, line, &room);
  const char *end = shorten == STRATA_SHORTEN_MIDDLE ? take_end (font, cut, end_room + room) : "";

  if (g_utf8_strlen (line, cut - line) + g_utf8_strlen (end, -1) < STRATA_MIN_READABLE_LENGTH)
    return g_strdup ("");
  return g_strdup_printf ("%.*s" STRATA_ELLIPSIS "%s", (int) (cut - line), line, end);
}

GStrv
strata_font_wrap (StrataFont font, const char *text, double width, guint max_lines)
{
  g_autofree char *printable = strata_font_dup_printable (text);
  GPtrArray *lines = g_ptr_array_new ();
  const char *rest = printable;

  while (lines->len + 1 < max_lines)
    {
      double room = width;
      const char *cut = take_start (font, rest, &room);
      const char *space = g_strrstr_len (rest, cut - rest, " ");

      if (*cut == '\0' || cut == rest)
        break;
      g_ptr_array_add (lines, g_strndup (rest, (space != NULL ? space : cut) - rest));
      rest = space != NULL ? space + 1 : cut;
    }
  g_ptr_array_add (lines, strata_font_fit (font, rest, width, STRATA_SHORTEN_END));
  g_ptr_array_add (lines, NULL);
  return (GStrv) g_ptr_array_free (lines, FALSE);
}

void
strata_font_draw (StrataFont font, cairo_t *cr, const char *text, double x, double baseline, double anchor,
                  gboolean is_hinted)
{
  G_LOCK (faces);
  PangoLayout *layout = is_hinted ? get_face_locked (font)->hinted : get_face_locked (font)->layout;
  cairo_move_to (cr, x - anchor * set_text (layout, text, -1) / PANGO_SCALE, baseline);
  pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (layout, 0));
  G_UNLOCK (faces);
  cairo_new_path (cr);
}
