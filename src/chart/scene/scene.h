/* A scene is a picture made of boxes, arrowheads and text (a line is a thin box), in the order of painting. Its hits
 * are the areas that the user can point at. A chart builds it on one thread; after that any thread may read it. */
#pragma once

#include "chart/scene/box.h"
#include "chart/scene/font.h"
#include "chart/scene/palette.h"
#include "profile/records.h"

typedef enum
{
  STRATA_SHAPE_BOX,     /* its edges snap to pixels, so neighbours leave no seam */
  STRATA_SHAPE_ROUNDED, /* a box with soft corners */
  STRATA_SHAPE_UP,      /* these two are triangles that fill their boxes */
  STRATA_SHAPE_DOWN,
  STRATA_SHAPE_TEXT, /* y is its baseline, and width the fraction of it that lies left of x */
  STRATA_SHAPE_CLIP, /* the shapes up to the next STRATA_SHAPE_UNCLIP stay within it */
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
  STRATA_HIT_SAMPLES, /* the samples of the process at index, or of all if that is STRATA_NONE */
  STRATA_HIT_PROCESS, /* a heading */
  STRATA_HIT_JOB,     /* the bar of a process in a packed lane */
  STRATA_HIT_LANE,    /* a lane's label */
  STRATA_HIT_TRACK,   /* one row of events in a lane */
  STRATA_HIT_SPAN,
  STRATA_HIT_HEAP,
  STRATA_HIT_BIN,    /* a bar of a histogram that has no table */
  STRATA_HIT_FOLD,   /* the arrow that collapses or expands the process at index */
  STRATA_HIT_LEGEND, /* an entry of a legend; the index is its color */
} StrataHitType;

typedef struct
{
  StrataBox box;
  StrataHitType type;
  guint32 index;
  const char *tip; /* the tooltip in an exported figure; may be NULL */
  const char *id;  /* of a legend's entry */
} StrataHit;

typedef struct
{
  double width, height;
  const StrataPalette *palette;
  gboolean is_opaque;
  const char *title;
  const char *summary; /* a short description for a screen reader; may be NULL */
  GArray *shapes;      /* StrataShape */
  GArray *hits;        /* StrataHit */
  GStringChunk *strings;
  StrataColor highlighted;  /* if it is not 0, the data of other colors fades */
  GArray *hidden;           /* StrataColor: data that is left out */
  GArray *shortened;        /* StrataLabel: the texts that did not fit */
  GArray *shortened_shapes; /* guint: the index in shapes of each of those texts */

  /* If the scene has a time axis: the area that the axis spans, and the time from its left to its right edge. */
  StrataBox plot;
  StrataRange time;
  /* If the scene scrolls: the visible area, the height of the whole content, and how much of the content is above the
   * visible area. */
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

/* The color in which to draw data of @color: that itself, a faded one, or 0 if it is hidden. */
StrataColor strata_scene_tint (const StrataScene *self, StrataColor color);

void strata_scene_add_box (StrataScene *self, StrataBox box, StrataColor color);
void strata_scene_add_rounded (StrataScene *self, StrataBox box, StrataColor color);
void strata_scene_add_arrowhead (StrataScene *self, StrataBox box, gboolean points_down, StrataColor color);
/* Adds a faint dashed line across the middle of @box, which is filled with @fill: the mark of an estimate. */
void strata_scene_add_dashes (StrataScene *self, StrataBox box, StrataColor fill);
/* Adds any bytes as one line of text. It is aligned in @box, centered in its height and shortened to its width. */
void strata_scene_add_text (StrataScene *self, StrataBox box, const char *text, StrataTextStyle style);
/* Call this after all text is added. Different texts that were shortened to the same are shortened again, so that their
 * differences show. */
void strata_scene_tell_labels_apart (StrataScene *self);
void strata_scene_set_summary (StrataScene *self, const char *summary);
void strata_scene_clip (StrataScene *self, StrataBox box);
void strata_scene_unclip (StrataScene *self);
void strata_scene_add_hit (StrataScene *self, StrataBox box, StrataHitType type, guint32 index);

/* These return the topmost hit at a point, and the first hit with a type and an index. Both return NULL if there is
 * none. */
const StrataHit *strata_scene_pick (const StrataScene *self, double x, double y);
const StrataHit *strata_scene_find_hit (const StrataScene *self, StrataHitType type, guint32 index);
double strata_scene_time_to_x (const StrataScene *self, gint64 time);
gint64 strata_scene_x_to_time (const StrataScene *self, double x);
/* The part of @row that @range covers, at least @min_width wide; empty if @range is out of sight. */
StrataBox strata_scene_place_range (const StrataScene *self, StrataBox row, StrataRange range, double min_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataScene, strata_scene_unref)
