/* Shortens labels so that the parts in which they differ stay visible. Any thread may call this. */
#pragma once

#include "chart/scene/font.h"

typedef struct
{
  const char *whole; /* one line of valid text */
  const char *shown; /* at first, what strata_font_fit() made of it */
  double width;
  StrataFont font;
  StrataShorten shorten;
} StrataLabel;

/* Finds different labels that were shortened to the same text, and shortens them again around their differences, as far
 * as their widths allow. The new texts are stored in @strings. */
void strata_labels_tell_apart (StrataLabel *labels, guint n_labels, GStringChunk *strings);
