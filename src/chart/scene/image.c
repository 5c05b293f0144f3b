#include "chart/scene/image.h"

#include "base/error.h"
#include "chart/scene/paint.h"
#include "chart/scene/svg.h"

#include <cairo-pdf.h>
#include <glib/gi18n-lib.h>
#include <math.h>

gboolean
strata_image_check_size (double width, double height, GError **error)
{
  if (MAX (width, height) <= STRATA_MAX_IMAGE_SIDE && width * height <= STRATA_MAX_IMAGE_PIXELS)
    return TRUE;
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
               _ ("An image of %.0f×%.0f is too large. The limit is %d pixels a side and %d megapixels in all."), width,
               height, STRATA_MAX_IMAGE_SIDE, STRATA_MAX_IMAGE_PIXELS >> 20);
  return FALSE;
}

static gboolean
check_status (cairo_status_t status, GError **error)
{
  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_OUTPUT, _ ("The chart could not be drawn: %s."),
                 cairo_status_to_string (status));
  return status == CAIRO_STATUS_SUCCESS;
}

static gboolean
paint_on (cairo_surface_t *surface, const StrataScene *scene, double scale, GError **error)
{
  cairo_t *cr = cairo_create (surface);

  cairo_scale (cr, scale, scale);
  strata_scene_paint (scene, cr);

  cairo_status_t status = cairo_status (cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return check_status (status, error);
}

cairo_surface_t *
strata_scene_render (const StrataScene *self, double scale, GError **error)
{
  double width = fmax (round (self->width * scale), 1), height = fmax (round (self->height * scale), 1);

  if (!strata_image_check_size (width, height, error))
    return NULL;

  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) width, (int) height);
  if (!paint_on (surface, self, scale, error))
    g_clear_pointer (&surface, cairo_surface_destroy);
  return surface;
}

static cairo_status_t
append_bytes (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
encode_png (const StrataScene *scene, double scale, GError **error)
{
  g_autoptr (GByteArray) png = g_byte_array_new ();
  cairo_surface_t *surface = strata_scene_render (scene, scale, error);
  gboolean done = surface && check_status (cairo_surface_write_to_png_stream (surface, append_bytes, png), error);

  cairo_surface_destroy (surface);
  return done ? g_byte_array_free_to_bytes (g_steal_pointer (&png)) : NULL;
}

static GBytes *
encode_pdf (const StrataScene *scene, double scale, GError **error)
{
  g_autoptr (GByteArray) pdf = g_byte_array_new ();
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream (append_bytes, pdf, scene->width * scale, scene->height * scale);

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Strata");
  gboolean done = paint_on (surface, scene, scale, error);
  cairo_surface_finish (surface);
  done = done && check_status (cairo_surface_status (surface), error);
  cairo_surface_destroy (surface);
  return done ? g_byte_array_free_to_bytes (g_steal_pointer (&pdf)) : NULL;
}

static GBytes *
encode_svg (const StrataScene *scene, double scale, GError **error)
{
  char *svg = strata_scene_to_svg (scene, scale);

  return g_bytes_new_take (svg, strlen (svg));
}

const StrataImageFormat *const strata_image_formats[] = {
  &(const StrataImageFormat){ "png", N_ ("PNG Image"), "image/png", encode_png },
  &(const StrataImageFormat){ "svg", N_ ("SVG Drawing"), "image/svg+xml", encode_svg },
  &(const StrataImageFormat){ "pdf", N_ ("PDF Document"), "application/pdf", encode_pdf },
  NULL,
};

const StrataImageFormat *
strata_image_format_for_path (const char *path, GError **error)
{
  g_autoptr (GString) endings = g_string_new (NULL);
  g_autofree char *name = g_filename_display_name (path);
  const char *dot = strrchr (path, '.');

  for (const StrataImageFormat *const *format = strata_image_formats; *format != NULL; format++)
    {
      if (dot != NULL && g_ascii_strcasecmp (dot + 1, (*format)->id) == 0)
        return *format;
      g_string_append_printf (endings, "%s.%s", endings->len > 0 ? ", " : "", (*format)->id);
    }
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The name “%s” must end in one of %s."), name, endings->str);
  return NULL;
}
