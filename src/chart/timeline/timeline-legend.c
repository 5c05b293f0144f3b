#include "chart/timeline/timeline-legend.h"

#include <glib/gi18n.h>

#define FUNCTION_PREFIX "function."

/* A swatch is lower the lower its track is, so the groups differ even where their colors cannot be seen. */
static const struct
{
  StrataKinds kinds;
  const char *title;
  double swatch_share;
} groups[] = {
  { STRATA_CLOCK_KINDS, N_ ("States"), 1 },
  { STRATA_IO_KINDS | STRATA_WAIT_KINDS, N_ ("Calls"), 0.6 },
  { STRATA_HEAP_KINDS, N_ ("Heap"), 0.3 },
  { STRATA_ALL_KINDS & ~(STRATA_CLOCK_KINDS | STRATA_IO_KINDS | STRATA_WAIT_KINDS | STRATA_HEAP_KINDS), N_ ("Other"),
    0.45 },
};

/* "clock.lock": the kind, and the first of its categories with this one's color. */
static char *
dup_id (StrataKind kind, guint category)
{
  const StrataCategory *all = strata_kinds[kind].categories;
  guint first = 0;

  while (all != NULL && all[first].colors.light != all[category].colors.light)
    first++;
  return g_strjoin (".", strata_kinds[kind].id, all != NULL ? all[first].id : NULL, NULL);
}

static guint32
list_drawn_categories (const StrataLanes *lanes, StrataKind kind)
{
  if (lanes->function_kinds & STRATA_KIND_BIT (kind))
    return 0;
  if (kind == STRATA_KIND_CLOCK && lanes->grouping == STRATA_LANES_BY_CPU)
    return lanes->categories[kind] & ((2U << STRATA_ACTIVITY_TRAP) - 1);
  return lanes->categories[kind];
}

static void
add_kind (StrataLegend *legend, const StrataPalette *palette, StrataKind kind, guint32 categories)
{
  for (; categories != 0; categories &= categories - 1)
    {
      guint category = __builtin_ctz (categories);
      const StrataCategory *term = strata_kind_get_category (kind, category);
      g_autofree char *id = dup_id (kind, category);

      strata_legend_add_toggle (legend, strata_palette_get_category (palette, kind, category),
                                _ (term == NULL                 ? strata_kinds[kind].title
                                   : term->legend_title != NULL ? term->legend_title
                                                                : term->title),
                                id);
    }
}

void
strata_timeline_legend_add_categories (StrataLegend *legend, const StrataPalette *palette, const StrataLanes *lanes,
                                       guint32 activities)
{
  for (guint i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      strata_legend_begin_group (legend, _ (groups[i].title), groups[i].swatch_share);
      for (StrataKind kind = 0; kind < STRATA_N_KINDS; kind++)
        if (groups[i].kinds & STRATA_KIND_BIT (kind))
          add_kind (legend, palette, kind,
                    list_drawn_categories (lanes, kind) | (kind == STRATA_KIND_CLOCK ? activities : 0));
    }
  strata_legend_begin_group (legend, NULL, 1);
}

void
strata_timeline_legend_add_function (StrataLegend *legend, StrataColor color, const char *name)
{
  g_autofree char *id = g_strconcat (FUNCTION_PREFIX, name, NULL);

  strata_legend_add_toggle (legend, color, name, id);
}

void
strata_timeline_legend_hide (const StrataLaneChoices *choices, StrataScene *scene)
{
  const GPtrArray *ids = choices->lists[STRATA_LANES_HIDDEN];

  for (guint i = 0; i < ids->len; i++)
    if (g_str_has_prefix (ids->pdata[i], FUNCTION_PREFIX))
      g_array_append_vals (scene->hidden,
                           &(StrataColor){ strata_palette_get_function (
                               scene->palette, (const char *) ids->pdata[i] + strlen (FUNCTION_PREFIX)) },
                           1);
  for (StrataKind kind = 0; ids->len > 0 && kind < STRATA_N_KINDS; kind++)
    for (guint category = 0; category < MAX (strata_kinds[kind].n_categories, 1); category++)
      {
        g_autofree char *id = dup_id (kind, category);

        if (strata_lane_choices_has (choices, STRATA_LANES_HIDDEN, id))
          g_array_append_vals (scene->hidden,
                               &(StrataColor){ strata_palette_get_category (scene->palette, kind, category) }, 1);
      }
  /* Pointing at an entry that is hidden would fade all that is left. */
  if (strata_scene_tint (scene, scene->highlighted) == 0)
    scene->highlighted = 0;
}
