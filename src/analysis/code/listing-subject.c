/* What a listing is about: a recorded function, a source file, or a function that no event reached. */
#include "analysis/code/listing-builder.h"
#include "analysis/code/subject.h"
#include "symbols/debug-info.h"

/* A function can have lines in several files, and a location does not say which it means. */
static const char *
choose_file (const StrataListingBuilder *self)
{
  const StrataTreeSums *tree = self->builder->tree;
  const char *own = strata_paths_get_function_file (self->paths, self->function), *other = NULL;

  for (guint32 position = 1; position < tree->n_positions && (self->line > 0 || own == NULL); position++)
    {
      const char *file;
      guint line;

      if (tree->positions[position].function != self->function
          || !strata_paths_get_line (self->paths, tree->positions[position].node, &file, &line)
          || (self->line > 0 && line != self->line))
        continue;
      if (g_strcmp0 (file, own) == 0)
        return own;
      other = file;
    }
  return other != NULL ? other : own;
}

static void
take_object (StrataListingBuilder *self)
{
  if (self->subject.object == STRATA_NONE)
    return;
  self->object = strata_profile_get_object (self->paths->profile, self->subject.object);
  self->binary = self->paths->binaries[self->subject.object];
  self->listing->object = self->object->name;
}

static void
take_function (StrataListingBuilder *self, guint32 function)
{
  self->function = function;
  self->listing->title = strata_paths_get_function_name (self->paths, function);
  self->listing->file = choose_file (self);
  self->subject = *strata_paths_function (self->paths, function);

  const StrataSite *site = strata_paths_site (self->paths, self->subject.first_site);
  self->offset = site->frame == STRATA_NONE || site->wrapper != NULL
                     ? self->subject.start
                     : strata_profile_get_frame (self->paths->profile, site->frame)->offset;
  take_object (self);
}

static gboolean
take_file (StrataListingBuilder *self, const char *name)
{
  g_autofree char *tail = g_strconcat ("/", name, NULL);
  const char *file;
  guint line;

  for (guint32 node = 1; node < strata_paths_get_n_nodes (self->paths); node++)
    if (strata_paths_get_line (self->paths, node, &file, &line)
        && (g_str_equal (file, name) || g_str_has_suffix (file, tail)))
      {
        take_function (self, strata_paths_get_function (self->paths, node));
        self->listing->file = file;
        self->whole_file = TRUE;
        return TRUE;
      }
  return FALSE;
}

static gboolean
take_symbol (StrataListingBuilder *self, guint32 object, const char *name)
{
  StrataBinary *binary = self->paths->binaries[object];
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  StrataSymbol symbol;

  if (binary == NULL || !strata_binary_find_named (binary, name, &symbol))
    return FALSE;

  if (!self->paths->follows_gprofng)
    strata_binary_find_whole (binary, &symbol, &symbol);
  self->subject = (StrataFunction){ STRATA_FUNCTION_SYMBOL, object, symbol.name, symbol.start, symbol.end };
  strata_paths_find_source_names (self->paths, &self->subject, binary, symbol.start);

  g_autofree char *title = strata_paths_spell (self->paths, &self->subject, self->paths->name_format);
  strata_binary_find_positions (binary, symbol.start, positions);
  self->offset = symbol.start;
  self->listing->title = g_string_chunk_insert (self->listing->strings, title);
  self->listing->file = g_array_index (positions, StrataPosition, 0).file;
  take_object (self);
  return TRUE;
}

static gboolean
take_unrecorded (StrataListingBuilder *self, const char *location)
{
  g_autofree char *name = strata_location_dup_name (location, &self->line);
  gboolean found = FALSE;

  for (guint32 object = 0; object < self->paths->profile->objects->len && !found; object++)
    found = take_symbol (self, object, name);
  if (!found && !take_file (self, name))
    return FALSE;

  g_strfreev (self->builder->data->subject);
  self->builder->data->subject = g_strdupv ((char *[]){ name, NULL });
  return TRUE;
}

gboolean
strata_listing_builder_choose_subject (StrataListingBuilder *self, const char *const *selection, GError **error)
{
  guint n_names = g_strv_length ((GStrv) selection);
  const char *const *innermost = selection + (n_names > 0 ? n_names - 1 : 0);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GArray) subject = strata_subject_resolve (self->builder, innermost, TRUE, &self->line, &failure);

  if (subject == NULL && !take_unrecorded (self, *innermost))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (subject != NULL && subject->len > 0)
    take_function (self, g_array_index (subject, guint32, 0));
  return TRUE;
}

GArray *
strata_listing_builder_list_parts (const StrataListingBuilder *self)
{
  const StrataFunction *function = &self->subject;
  gboolean has_symbol = function->kind == STRATA_FUNCTION_SYMBOL && function->raw_name != NULL;
  GArray *parts = has_symbol && !self->paths->follows_gprofng
                      ? strata_binary_list_cold_parts (self->binary, function->start)
                      : g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

  if (has_symbol)
    g_array_prepend_vals (parts, &(StrataSymbol){ function->start, function->end, function->raw_name }, 1);
  return parts;
}
