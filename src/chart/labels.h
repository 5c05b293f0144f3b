/* Shortens labels so that what differs between them stays. Any thread may call this. */
#pragma once

#include "chart/font.h"

typedef struct
{
  const char *whole; /* one line of valid text */
  const char *shown; /* at first, what strata_font_fit() made of it */
  double width;
  StrataFont font;
  StrataShorten shorten;
} StrataLabel;

/* Where different labels are shown alike, shortens them anew around their differences, as far as their widths allow.
 * The new texts are stored in @strings. */
void strata_labels_tell_apart (StrataLabel *labels, guint n_labels, GStringChunk *strings);
