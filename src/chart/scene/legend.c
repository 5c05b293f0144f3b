#include "chart/scene/legend.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define SWATCH 11
#define SWATCH_ROOM 16
#define ENTRY_GAP 13
#define MAX_LABEL_WIDTH 340
#define CROWDED_LABEL_WIDTH 170
#define MIN_CROWDED_ENTRIES 7
#define TOP_GAP 8
/* This much of the last line is kept free, to say that some entries did not fit. */
#define AND_MORE_WIDTH 70

typedef struct
{
  StrataColor color;
  char *label;
  double width;
  gboolean is_dashed;
} Entry;

struct _StrataLegend
{
  GArray *entries;
};

static void
entry_clear (gpointer data)
{
  g_free (((Entry *) data)->label);
}

StrataLegend *
strata_legend_new (void)
{
  StrataLegend *self = g_new (StrataLegend, 1);

  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->entries, entry_clear);
  return self;
}

void
strata_legend_free (StrataLegend *self)
{
  g_array_unref (self->entries);
  g_free (self);
}

void
strata_legend_add (StrataLegend *self, StrataColor color, const char *label)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (g_array_index (self->entries, Entry, i).color == color
        && g_str_equal (g_array_index (self->entries, Entry, i).label, label))
      return;

  double width = fmin (ceil (strata_font_measure (STRATA_FONT_SMALL, label)), MAX_LABEL_WIDTH);
  Entry entry = { color, g_strdup (label), SWATCH_ROOM + width };
  g_array_append_val (self->entries, entry);
}

void
strata_legend_add_dashes (StrataLegend *self, const char *label)
{
  strata_legend_add (self, 0, label);
  g_array_index (self->entries, Entry, self->entries->len - 1).is_dashed = TRUE;
}

/* Fills @places with the boxes of the entries that fit, relative to the legend's corner, and returns how many fit. */
static guint
place_entries (const StrataLegend *self, double width, guint max_lines, StrataBox *places)
{
  guint line = 0;
  double x = 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      double needed = fmin (g_array_index (self->entries, Entry, i).width,
                            self->entries->len >= MIN_CROWDED_ENTRIES ? fmin (CROWDED_LABEL_WIDTH, width) : width);
      gboolean is_last_line = line + 1 == max_lines;

      if (x > 0 && x + needed + (is_last_line && i + 1 < self->entries->len ? AND_MORE_WIDTH : 0) > width)
        {
          if (is_last_line)
            return i;
          line++;
          x = 0;
        }
      places[i] = (StrataBox){ x, line * STRATA_LINE_HEIGHT, needed, STRATA_LINE_HEIGHT };
      x += needed + ENTRY_GAP;
    }
  return self->entries->len;
}

double
strata_legend_measure (const StrataLegend *self, double width, guint max_lines)
{
  g_autofree StrataBox *places = g_new0 (StrataBox, self->entries->len + 1);
  guint n_placed = place_entries (self, width, max_lines, places);

  return n_placed > 0 ? places[n_placed - 1].y + STRATA_LINE_HEIGHT + TOP_GAP : 0;
}

void
strata_legend_draw (const StrataLegend *self, StrataScene *scene, StrataBox *box, guint max_lines)
{
  g_autofree StrataBox *places = g_new0 (StrataBox, self->entries->len + 1);
  guint n_placed = place_entries (self, box->width, max_lines, places);
  StrataTextStyle style = { STRATA_FONT_SMALL, scene->palette->text };

  if (n_placed == 0)
    return;

  StrataBox area = strata_box_cut_bottom (box, strata_legend_measure (self, box->width, max_lines)), place = { 0 };
  for (guint i = 0; i < n_placed; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);

      place = (StrataBox){ area.x + places[i].x, area.y + TOP_GAP + places[i].y, places[i].width, places[i].height };

      StrataBox swatch = { place.x, place.y + 3, SWATCH, SWATCH };
      strata_scene_add_rounded (scene, swatch, entry->is_dashed ? scene->palette->leftover : entry->color);
      if (entry->is_dashed)
        strata_scene_add_dashes (scene, swatch, scene->palette->leftover);
      strata_box_cut_left (&place, SWATCH_ROOM);
      strata_scene_add_text (scene, place, entry->label, style);
    }
  if (n_placed < self->entries->len)
    {
      place.x += place.width + ENTRY_GAP;
      place.width = area.x + area.width - place.x;
      style.color = scene->palette->dim_text;
      strata_scene_add_text (scene, place, _ ("and more"), style);
    }
}
