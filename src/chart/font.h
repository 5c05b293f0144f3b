/* The type of charts. Sizes are in a scene's pixels. Any thread may call these. */
#pragma once

#include <cairo.h>
#include <glib.h>

#define STRATA_FONT_FAMILIES "Cantarell, Adwaita Sans, Noto Sans, Helvetica, Arial, sans-serif"
#define STRATA_ELLIPSIS "…"
/* A shortened text with fewer characters says nothing. */
#define STRATA_LEAST_READABLE 3

typedef enum
{
  STRATA_FONT_BODY,
  STRATA_FONT_SMALL,
  STRATA_FONT_HEADING,
  STRATA_FONT_TITLE,
  STRATA_N_FONTS
} StrataFont;

typedef enum
{
  STRATA_SHORTEN_END,
  STRATA_SHORTEN_MIDDLE, /* for paths and labels, which tend to differ at their ends */
} StrataShorten;

double strata_font_get_size (StrataFont font);
gboolean strata_font_is_bold (StrataFont font);
/* From the middle of a line down to its baseline. */
double strata_font_get_drop (StrataFont font);
/* Any bytes as one line of valid text. */
char *strata_font_dup_printable (const char *bytes);
double strata_font_measure (StrataFont font, const char *text);
double strata_font_measure_character (StrataFont font, gunichar character);
/* Any bytes as one line of valid text that is at most @width wide; "" if too little would be left to read. */
char *strata_font_fit (StrataFont font, const char *text, double width, StrataShorten shorten);
/* Breaks @text at spaces into at most @max_lines fitted lines. */
GStrv strata_font_wrap (StrataFont font, const char *text, double width, guint max_lines);
/* Draws with @x at the fraction @anchor of the text's width. @is_hinted puts each glyph on a whole pixel. */
void strata_font_draw (StrataFont font, cairo_t *cr, const char *text, double x, double baseline, double anchor,
                       gboolean is_hinted);
