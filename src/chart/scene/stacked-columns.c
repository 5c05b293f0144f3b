#include "chart/scene/stacked-columns.h"

#include <math.h>

#define MIN_LABEL_WIDTH 56
#define MIN_LABEL_HEIGHT 12

typedef struct
{
  double left, right;
  int top; /* pixels above the bottom of the box */
  StrataColor color;
  const char *label;
} Part;

typedef struct
{
  StrataBox box;
  StrataColor background;
  const char *text;
} Label;

struct _StrataStackedColumns
{
  StrataScene *scene;
  StrataBox box;
  guint first_shape, n_shapes; /* the boxes that it has added to the scene */
  int height;
  Part *pending; /* by the pixel at which it starts: the part that the next column may continue */
  GArray *labels;
  double left, right;
  double stacked; /* the height of the current column so far, in pixels */
};

StrataStackedColumns *
strata_stacked_columns_new (StrataScene *scene, StrataBox box)
{
  StrataStackedColumns *self = g_new0 (StrataStackedColumns, 1);

  self->scene = scene;
  self->box = box;
  self->first_shape = scene->shapes->len;
  self->height = (int) fmax (round (box.height), 1);
  self->pending = g_new0 (Part, self->height);
  self->labels = g_array_new (FALSE, FALSE, sizeof (Label));
  return self;
}

static void
flush (StrataStackedColumns *self, int bottom)
{
  const Part *part = &self->pending[bottom];
  double unit = self->box.height / self->height;
  StrataBox box = { part->left, self->box.y + (self->height - part->top) * unit, part->right - part->left,
                    (part->top - bottom) * unit };
  guint n_before = self->scene->shapes->len;

  strata_scene_add_box (self->scene, box, part->color);
  self->n_shapes += self->scene->shapes->len - n_before;
  if (part->label != NULL && box.width >= MIN_LABEL_WIDTH && box.height >= MIN_LABEL_HEIGHT)
    g_array_append_vals (self->labels, &(Label){ box, part->color, part->label }, 1);
}

static int
compare_colors (const void *a, const void *b)
{
  const StrataShape *first = a, *second = b;

  if (first->color != second->color)
    return first->color < second->color ? -1 : 1;
  return (first->x > second->x) - (first->x < second->x);
}

void
strata_stacked_columns_free (StrataStackedColumns *self)
{
  GArray *shapes = self->scene->shapes;

  for (int bottom = 0; bottom < self->height; bottom++)
    flush (self, bottom);
  g_assert_cmpuint (shapes->len, ==, self->first_shape + self->n_shapes);
  /* Consecutive boxes of one color become a single path in an SVG file, so sorting makes the file smaller. */
  if (self->scene->is_opaque && shapes->len > self->first_shape)
    qsort (&g_array_index (shapes, StrataShape, self->first_shape), shapes->len - self->first_shape,
           sizeof (StrataShape), compare_colors);
  for (guint i = 0; i < self->labels->len; i++)
    {
      const Label *label = &g_array_index (self->labels, Label, i);

      strata_scene_add_text (self->scene, strata_box_inset (label->box, 4, 0), label->text,
                             (StrataTextStyle){ STRATA_FONT_SMALL, strata_color_for_text_on (label->background) });
    }
  g_array_unref (self->labels);
  g_free (self->pending);
  g_free (self);
}

void
strata_stacked_columns_begin (StrataStackedColumns *self, double left, double right)
{
  self->left = MAX (left, self->box.x);
  self->right = MIN (right, self->box.x + self->box.width);
  self->stacked = 0;
}

void
strata_stacked_columns_add_part (StrataStackedColumns *self, double share, StrataColor color, const char *label)
{
  /* Rounding the running sum keeps the errors from adding up. */
  int bottom = (int) (self->stacked + 0.5);

  self->stacked = MIN (self->stacked + MAX (share, 0) * self->height, self->height);

  int top = (int) (self->stacked + 0.5);
  if (top == bottom || color == 0)
    return;

  Part *part = &self->pending[bottom];
  if (part->top == top && part->color == color && part->label == label && part->right > self->left - 0.01)
    part->right = self->right;
  else
    {
      flush (self, bottom);
      *part = (Part){ self->left, self->right, top, color, label };
    }
}
