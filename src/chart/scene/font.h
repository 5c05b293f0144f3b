/* Measures, shortens and draws the text of charts. Sizes are in a scene's pixels. Any thread may call these. */
#pragma once

#include <cairo.h>
#include <glib.h>

#define STRATA_FONT_FAMILIES "Cantarell, Adwaita Sans, Noto Sans, Helvetica, Arial, sans-serif"
#define STRATA_LINE_HEIGHT 18
#define STRATA_ELLIPSIS "…"
/* A text that is shortened to fewer characters than this cannot be recognized, so it is left out. */
#define STRATA_MIN_READABLE_LENGTH 3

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
/* The distance from the middle of a line down to its baseline. */
double strata_font_get_baseline_offset (StrataFont font);
/* Turns any bytes into one line of valid text. */
char *strata_font_dup_printable (const char *bytes);
double strata_font_measure (StrataFont font, const char *text);
double strata_font_measure_character (StrataFont font, gunichar character);
/* Turns any bytes into one line of valid text that is at most @width wide. Returns "" if too little would be left to
 * read. */
char *strata_font_fit (StrataFont font, const char *text, double width, StrataShorten shorten);
/* Breaks @text at spaces into at most @max_lines lines. The last is shortened if it does not fit. */
GStrv strata_font_wrap (StrataFont font, const char *text, double width, guint max_lines);
/* Draws @text so that the fraction @anchor of its width lies left of @x. @is_hinted puts each glyph on a whole
 * pixel. */
void strata_font_draw (StrataFont font, cairo_t *cr, const char *text, double x, double baseline, double anchor,
                       gboolean is_hinted);
