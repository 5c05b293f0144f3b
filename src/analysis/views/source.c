/* Annotated source: the lines of one function, or of its whole file. */
#include "analysis/code/listing-remarks.h"
#include "analysis/views/list.h"
#include "symbols/debug-info.h"

#include <glib/gi18n-lib.h>

#define MOST_HEADING_LINES 4

typedef struct
{
  StrataListingBuilder *listing_builder;
  GHashTable *rows; /* line → row + 1 */
  GTree *reached;   /* the lines that events reached */
  guint first;
  guint last;
} Source;

/* 0 for a position that is not listed. */
static guint
get_listed_line (const Source *source, guint32 position)
{
  const StrataListingBuilder *listing_builder = source->listing_builder;
  const StrataTreePosition *entry = &listing_builder->builder->tree->positions[position];
  /* A file can be part of several objects, but only this object's copy of it is known to be the one shown. */
  gboolean in_scope = listing_builder->whole_file
                          ? strata_paths_get_function_object (listing_builder->paths, entry->function)
                                == listing_builder->subject.object
                          : entry->function == listing_builder->function;
  const char *file;
  guint line;

  return in_scope && strata_paths_get_line (listing_builder->paths, entry->node, &file, &line)
                 && g_str_equal (file, listing_builder->listing->file)
             ? line
             : 0;
}

static void
extend (Source *source, guint line)
{
  source->first = MIN (source->first, line);
  source->last = MAX (source->last, line);
}

static void
extend_over_code (Source *source)
{
  const StrataListingBuilder *listing_builder = source->listing_builder;
  g_autoptr (GArray) parts = strata_listing_builder_list_parts (listing_builder);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (StrataInstruction));
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));

  for (guint i = 0; i < parts->len; i++)
    strata_binary_disassemble (listing_builder->binary, g_array_index (parts, StrataSymbol, i).start,
                               g_array_index (parts, StrataSymbol, i).end, instructions);
  for (guint i = 0; i < instructions->len; i++)
    {
      strata_binary_find_positions (listing_builder->binary, g_array_index (instructions, StrataInstruction, i).offset,
                                    positions);

      const StrataPosition *position = &g_array_index (positions, StrataPosition, 0);
      if (position->line > 0 && g_strcmp0 (position->file, listing_builder->listing->file) == 0)
        extend (source, position->line);
    }
}

/* A function's first instruction is at its opening brace, below its name and type. */
static void
extend_over_heading (Source *source, const StrataSourceFile *file)
{
  for (guint i = 0; i < MOST_HEADING_LINES && source->first > 1 && file != NULL; i++, source->first--)
    {
      g_autofree char *above = g_strstrip (g_strdup (strata_source_file_get_line (file, source->first - 1)));

      if (*above == '\0' || *above == '#' || strchr (";}", above[strlen (above) - 1]) != NULL)
        break;
    }
}

static gboolean
add_line (gpointer line, gpointer unused, gpointer data)
{
  Source *source = data;

  if (!g_hash_table_contains (source->rows, line))
    {
      guint32 row = strata_listing_builder_add_source (source->listing_builder, source->listing_builder->listing->file,
                                                       GPOINTER_TO_UINT (line));

      g_hash_table_insert (source->rows, line, GUINT_TO_POINTER (row + 1));
      strata_listing_builder_add_remarks (source->listing_builder, GPOINTER_TO_UINT (line));
    }
  return FALSE;
}

static void
add_lines (Source *source)
{
  StrataListingBuilder *listing_builder = source->listing_builder;
  const StrataSourceFile *file = strata_listing_builder_get_source (listing_builder, listing_builder->listing->file);
  guint n_lines = file != NULL ? file->lines->len : 0, line;

  for (guint32 position = 1; position < listing_builder->builder->tree->n_positions; position++)
    if ((line = get_listed_line (source, position)) > 0)
      {
        g_tree_insert (source->reached, GUINT_TO_POINTER (line), NULL);
        extend (source, line);
      }
  if (!listing_builder->whole_file)
    {
      extend_over_code (source);
      extend_over_heading (source, file);
    }
  if (file != NULL && source->last > n_lines)
    strata_warnings_add (listing_builder->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                         "source-differs", _ ("“%s” is not the file that was compiled: it ends before line %u."),
                         listing_builder->listing->found, source->last);

  guint last = listing_builder->whole_file ? n_lines : MIN (source->last, n_lines);
  for (line = listing_builder->whole_file ? 1 : source->first; line <= last; line++)
    add_line (GUINT_TO_POINTER (line), NULL, source);
  /* A line with a cost has a row even if it has no text. */
  g_tree_foreach (source->reached, add_line, source);
}

static guint32
get_row (StrataCodeTableBuilder *builder, guint32 position, gpointer data)
{
  const Source *source = data;
  guint32 row =
      GPOINTER_TO_UINT (g_hash_table_lookup (source->rows, GUINT_TO_POINTER (get_listed_line (source, position))));

  return row > 0 ? strata_listing_builder_mark_reached (source->listing_builder, row - 1, position) : STRATA_NONE;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b)) - (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

static StrataTable *
compute_source (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataListingBuilder) listing_builder = strata_listing_builder_new (request, error);
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);
  g_autoptr (GTree) reached = g_tree_new (compare_lines);
  Source source = { listing_builder, rows, reached, G_MAXUINT, 0 };

  if (listing_builder == NULL)
    return NULL;
  strata_listing_builder_read_remarks (listing_builder);
  if (listing_builder->listing->file != NULL)
    add_lines (&source);
  else if (listing_builder->listing->title != NULL)
    strata_warnings_add (listing_builder->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                         "no-line-numbers",
                         _ ("“%s” has no line numbers. Build it with -g, or install its debug information."),
                         listing_builder->listing->title);
  return strata_listing_builder_finish (listing_builder, get_row, &source, request->cancellable, error);
}

const StrataView strata_source_view = { "source",
                                        N_ ("Source"),
                                        STRATA_SECTION_CODE,
                                        STRATA_ALL_KINDS,
                                        compute_source,
                                        .subject = STRATA_SUBJECT_FUNCTION,
                                        .needs_subject = TRUE,
                                        .settings = STRATA_SETTING_LIST (STRATA_LISTING_SETTINGS) };
