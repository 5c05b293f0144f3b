#include "chart/scene/svg.h"

#include <math.h>

static void
append_number (GString *svg, const char *before, double value, const char *after)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (digits, sizeof digits, "%.8g", round (value * 100) / 100);
  g_string_append (g_string_append (g_string_append (svg, before), digits), after);
}

static void
append_text (GString *svg, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) allowed = g_string_new (NULL);

  /* XML has no way to write these characters, not even as references. */
  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar character = g_utf8_get_char (p);
      gboolean is_banned = (character < ' ' && character != '\n') || character == 0xfffe || character == 0xffff;

      g_string_append_unichar (allowed, is_banned ? 0xfffd : character);
    }

  g_autofree char *escaped = g_markup_escape_text (allowed->str, -1);
  g_string_append (svg, escaped);
}

static void
append_color (GString *svg, const char *attribute, StrataColor color)
{
  g_string_append_printf (svg, " %s=\"#%06x\"", attribute, color >> 8);
  if ((color & 0xff) != 0xff)
    append_number (svg, " opacity=\"", strata_color_get_channel (color, 3), "\"");
}

static void
open_rect (GString *svg, StrataBox box)
{
  append_number (svg, "<rect x=\"", box.x, "\"");
  append_number (svg, " y=\"", box.y, "\"");
  append_number (svg, " width=\"", box.width, "\"");
  append_number (svg, " height=\"", box.height, "\"");
}

/* Writes @first and the boxes of the same color that follow it as one path, and returns how many they are. */
static guint
append_boxes (GString *svg, const StrataShape *first, guint n_left)
{
  guint n = 0;

  g_string_append (svg, "<path shape-rendering=\"crispEdges\"");
  append_color (svg, "fill", first->color);
  g_string_append (svg, " d=\"");
  /* XML parsers limit the length of an attribute. */
  for (; n < MIN (n_left, 2000) && first[n].type == STRATA_SHAPE_BOX && first[n].color == first->color; n++)
    {
      append_number (svg, "M", first[n].x, " ");
      append_number (svg, "", first[n].y, "h");
      append_number (svg, "", first[n].width, "v");
      append_number (svg, "", first[n].height, "h");
      append_number (svg, "", -first[n].width, "z");
    }
  g_string_append (svg, "\"/>\n");
  return n;
}

static void
append_label (GString *svg, const StrataShape *shape)
{
  append_number (svg, "<text x=\"", shape->x, "\"");
  append_number (svg, " y=\"", shape->y, "\"");
  append_number (svg, " font-size=\"", strata_font_get_size (shape->font), "\"");
  if (strata_font_is_bold (shape->font))
    g_string_append (svg, " font-weight=\"bold\"");
  if (shape->width > 0)
    g_string_append_printf (svg, " text-anchor=\"%s\"", shape->width < 1 ? "middle" : "end");
  append_color (svg, "fill", shape->color);
  g_string_append_c (svg, '>');
  append_text (svg, shape->text);
  g_string_append (svg, "</text>\n");
}

/* A nested <svg> clips without needing an id. An id could clash with that of another chart on the same page. */
static void
open_viewport (GString *svg, StrataBox box, double scale)
{
  append_number (svg, " width=\"", box.width * scale, "\"");
  append_number (svg, " height=\"", box.height * scale, "\"");
  append_number (svg, " viewBox=\"", box.x, " ");
  append_number (svg, "", box.y, " ");
  append_number (svg, "", box.width, " ");
  append_number (svg, "", box.height, "\">\n");
}

static guint
append_shapes (GString *svg, const StrataShape *shape, guint n_left)
{
  StrataBox box = { shape->x, shape->y, shape->width, shape->height };

  switch ((StrataShapeType) shape->type)
    {
    case STRATA_SHAPE_BOX:
      return append_boxes (svg, shape, n_left);
    case STRATA_SHAPE_ROUNDED:
      open_rect (svg, box);
      append_number (svg, " rx=\"", STRATA_CORNER_RADIUS, "\"");
      append_color (svg, "fill", shape->color);
      g_string_append (svg, "/>\n");
      break;
    case STRATA_SHAPE_UP:
    case STRATA_SHAPE_DOWN:
      append_number (svg, "<path d=\"M", box.x, "");
      append_number (svg, " ", box.y + (shape->type == STRATA_SHAPE_UP ? box.height : 0), "");
      append_number (svg, "h", box.width, "");
      append_number (svg, "l", -box.width / 2, "");
      append_number (svg, " ", shape->type == STRATA_SHAPE_UP ? -box.height : box.height, "z\"");
      append_color (svg, "fill", shape->color);
      g_string_append (svg, "/>\n");
      break;
    case STRATA_SHAPE_TEXT:
      append_label (svg, shape);
      break;
    case STRATA_SHAPE_CLIP:
      append_number (svg, "<svg x=\"", box.x, "\"");
      append_number (svg, " y=\"", box.y, "\"");
      open_viewport (svg, box, 1);
      break;
    case STRATA_SHAPE_UNCLIP:
      g_string_append (svg, "</svg>\n");
      break;
    }
  return 1;
}

static void
append_title (GString *svg, const char *title)
{
  g_string_append (svg, "<title>");
  append_text (svg, title);
  g_string_append (svg, "</title>");
}

char *
strata_scene_to_svg (const StrataScene *self, double scale)
{
  GString *svg = g_string_new ("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" xml:space=\"preserve\""
                               " font-family=\"" STRATA_FONT_FAMILIES "\"");
  StrataShape background = { 0, 0, (float) self->width, (float) self->height, self->palette->background };

  open_viewport (svg, (StrataBox){ 0, 0, self->width, self->height }, scale);
  append_title (svg, self->title);
  g_string_append_c (svg, '\n');
  if (self->is_opaque)
    append_boxes (svg, &background, 1);
  for (guint i = 0; i < self->shapes->len;)
    i += append_shapes (svg, &g_array_index (self->shapes, StrataShape, i), self->shapes->len - i);

  for (guint i = 0; i < self->hits->len; i++)
    {
      const StrataHit *hit = &g_array_index (self->hits, StrataHit, i);

      if (hit->tip == NULL)
        continue;
      open_rect (svg, hit->box);
      g_string_append (svg, " fill=\"none\" pointer-events=\"all\">");
      append_title (svg, hit->tip);
      g_string_append (svg, "</rect>\n");
    }
  return g_string_free (g_string_append (svg, "</svg>\n"), FALSE);
}
