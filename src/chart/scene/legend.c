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
  char *id;          /* NULL unless it is a toggle */
  const char *group; /* the title before it, or NULL */
  double swatch_share;
} Entry;

struct _StrataLegend
{
  GArray *entries;
  const char *next_group;
  double swatch_share;
};

static void
entry_clear (gpointer data)
{
  g_free (((Entry *) data)->label);
  g_free (((Entry *) data)->id);
}

StrataLegend *
strata_legend_new (void)
{
  StrataLegend *self = g_new0 (StrataLegend, 1);

  self->swatch_share = 1;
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
  Entry entry = { color, g_strdup (label), SWATCH_ROOM + width, .group = g_steal_pointer (&self->next_group),
                  .swatch_share = self->swatch_share };

  g_array_append_val (self->entries, entry);
}

void
strata_legend_add_toggle (StrataLegend *self, StrataColor color, const char *label, const char *id)
{
  guint n_before = self->entries->len;

  for (guint i = 0; i < n_before; i++)
    if (g_strcmp0 (g_array_index (self->entries, Entry, i).id, id) == 0)
      return;
  strata_legend_add (self, color, label);
  if (self->entries->len > n_before)
    g_array_index (self->entries, Entry, n_before).id = g_strdup (id);
}

void
strata_legend_begin_group (StrataLegend *self, const char *title, double share)
{
  self->next_group = title;
  self->swatch_share = share;
}

static double
measure_group (const Entry *entry)
{
  return entry->group != NULL ? ceil (strata_font_measure (STRATA_FONT_HEADING, entry->group)) + ENTRY_GAP : 0;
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
      double title = measure_group (&g_array_index (self->entries, Entry, i));
      gboolean is_last_line = line + 1 == max_lines;

      if (x > 0 && x + title + needed + (is_last_line && i + 1 < self->entries->len ? AND_MORE_WIDTH : 0) > width)
        {
          if (is_last_line)
            return i;
          line++;
          x = 0;
        }
      places[i] = (StrataBox){ x + title, line * STRATA_LINE_HEIGHT, needed, STRATA_LINE_HEIGHT };
      x += title + needed + ENTRY_GAP;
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

static void
draw_entry (const Entry *entry, StrataScene *scene, StrataBox place)
{
  const StrataPalette *palette = scene->palette;
  gboolean is_hidden = entry->id != NULL && strata_scene_tint (scene, entry->color) == 0;
  double height = round (SWATCH * entry->swatch_share), title = measure_group (entry);
  StrataBox swatch = { place.x, place.y + 3 + floor ((SWATCH - height) / 2), SWATCH, height };

  if (entry->group != NULL)
    strata_scene_add_text (scene, (StrataBox){ place.x - title, place.y, title, place.height }, entry->group,
                           (StrataTextStyle){ STRATA_FONT_HEADING, palette->dim_text });
  if (is_hidden || palette->high_contrast)
    strata_scene_add_box (scene, strata_box_inset (swatch, -1, -1), palette->rule);
  strata_scene_add_rounded (scene, swatch,
                            is_hidden          ? palette->background
                            : entry->is_dashed ? palette->leftover
                                               : entry->color);
  if (entry->is_dashed)
    strata_scene_add_dashes (scene, swatch, palette->leftover);
  if (entry->id != NULL && !scene->is_opaque)
    {
      StrataHit hit = { place, STRATA_HIT_LEGEND, entry->color,
                        .id = g_string_chunk_insert (scene->strings, entry->id) };

      g_array_append_val (scene->hits, hit);
    }
  strata_box_cut_left (&place, SWATCH_ROOM);
  strata_scene_add_text (scene, place, entry->label,
                         (StrataTextStyle){ STRATA_FONT_SMALL, is_hidden ? palette->dim_text : palette->text });
  if (is_hidden)
    strata_scene_add_box (scene, (StrataBox){ place.x, place.y + place.height / 2, place.width, 1 }, palette->dim_text);
}

void
strata_legend_draw (const StrataLegend *self, StrataScene *scene, StrataBox *box, guint max_lines)
{
  g_autofree StrataBox *places = g_new0 (StrataBox, self->entries->len + 1);
  guint n_placed = place_entries (self, box->width, max_lines, places);

  if (n_placed == 0)
    return;

  StrataBox area = strata_box_cut_bottom (box, strata_legend_measure (self, box->width, max_lines)), place = { 0 };
  for (guint i = 0; i < n_placed; i++)
    {
      place = (StrataBox){ area.x + places[i].x, area.y + TOP_GAP + places[i].y, places[i].width, places[i].height };

      draw_entry (&g_array_index (self->entries, Entry, i), scene, place);
    }
  if (n_placed < self->entries->len)
    {
      place.x += place.width + ENTRY_GAP;
      place.width = area.x + area.width - place.x;
      strata_scene_add_text (scene, place, _ ("and more"),
                             (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text });
    }
}
