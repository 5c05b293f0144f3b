/* A picture as boxes and text (a line is a thin box), in the order of painting, and the things in it that can be
 * pointed at. A chart builds it on one thread; after that any thread may read it. */
#pragma once

#include "chart/font.h"
#include "chart/palette.h"
#include "profile/records.h"

typedef struct
{
  double x, y, width, height;
} StrataBox;

typedef enum
{
  STRATA_SHAPE_BOX,     /* its edges snap to pixels, so neighbours leave no seam */
  STRATA_SHAPE_ROUNDED, /* a box with soft corners */
  STRATA_SHAPE_TEXT,    /* y is its baseline, and width the fraction of it that lies left of x */
  STRATA_SHAPE_CLIP,    /* the shapes up to the next STRATA_SHAPE_UNCLIP stay within it */
  STRATA_SHAPE_UNCLIP,
} StrataShapeType;

#define STRATA_CORNER_RADIUS 2.0

typedef struct
{
  float x, y, width, height;
  StrataColor color;
  guint8 type; /* StrataShapeType */
  guint8 font; /* StrataFont */
  const char *text;
} StrataShape;

typedef enum
{
  STRATA_HIT_ROW,     /* of the chart's table; may be STRATA_TOTAL_ROW */
  STRATA_HIT_SAMPLES, /* those of the process at index, or of all if that is STRATA_NONE */
  STRATA_HIT_PROCESS,
  STRATA_HIT_LANE,  /* its label */
  STRATA_HIT_TRACK, /* one row of events in a lane */
  STRATA_HIT_SPAN,
  STRATA_HIT_HEAP,
  STRATA_HIT_BIN, /* a bar of a histogram that has no table */
} StrataHitType;

typedef struct
{
  StrataBox box;
  StrataHitType type;
  guint32 index;
  const char *tip; /* for a figure that will be seen without Strata; may be NULL */
} StrataHit;

typedef struct
{
  double width, height;
  const StrataPalette *palette;
  gboolean is_opaque;
  const char *title;
  const char *summary; /* the gist of what is shown, for a screen reader; may be NULL */
  GArray *shapes;      /* StrataShape */
  GArray *hits;        /* StrataHit */
  GStringChunk *strings;
  GArray *shortened;        /* StrataLabel: the texts that did not fit */
  GArray *shortened_shapes; /* guint: where each is in shapes */

  /* If it has a time axis: what moves with it, and the time from its left to its right edge. */
  StrataBox plot;
  StrataRange time;
  /* If it scrolls: the window, the height of all that passes through it, and how much of that is above it. */
  StrataBox scrolled;
  double content_height;
  double scroll;
} StrataScene;

typedef struct
{
  StrataFont font;
  StrataColor color;
  double anchor; /* 0 left, 0.5 centered, 1 right */
  StrataShorten shorten;
} StrataTextStyle;

StrataScene *strata_scene_new (double width, double height, gboolean dark);
void strata_scene_unref (StrataScene *self);

void strata_scene_add_box (StrataScene *self, StrataBox box, StrataColor color);
void strata_scene_add_rounded (StrataScene *self, StrataBox box, StrataColor color);
/* One line of any bytes, aligned in @box, centered in its height and shortened to its width. */
void strata_scene_add_text (StrataScene *self, StrataBox box, const char *text, StrataTextStyle style);
/* Call it once all text is added. Different texts that were shortened alike come to show their differences. */
void strata_scene_tell_labels_apart (StrataScene *self);
void strata_scene_set_summary (StrataScene *self, const char *summary);
void strata_scene_clip (StrataScene *self, StrataBox box);
void strata_scene_unclip (StrataScene *self);
void strata_scene_add_hit (StrataScene *self, StrataBox box, StrataHitType type, guint32 index);

/* The topmost thing at a point, or the first with this type and index; NULL if there is none. */
const StrataHit *strata_scene_pick (const StrataScene *self, double x, double y);
const StrataHit *strata_scene_find_hit (const StrataScene *self, StrataHitType type, guint32 index);
double strata_scene_time_to_x (const StrataScene *self, gint64 time);
gint64 strata_scene_x_to_time (const StrataScene *self, double x);
/* The part of @row that @range covers, at least @min_width wide; empty if @range is out of sight. */
StrataBox strata_scene_place_range (const StrataScene *self, StrataBox row, StrataRange range, double min_width);

gboolean strata_box_contains (StrataBox box, double x, double y);
StrataBox strata_box_intersect (StrataBox a, StrataBox b);
/* Each removes a strip from one side of @box, as far as there is room, and returns it. */
StrataBox strata_box_cut_top (StrataBox *box, double height);
StrataBox strata_box_cut_bottom (StrataBox *box, double height);
StrataBox strata_box_cut_left (StrataBox *box, double width);
StrataBox strata_box_cut_right (StrataBox *box, double width);
StrataBox strata_box_inset (StrataBox box, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataScene, strata_scene_unref)
