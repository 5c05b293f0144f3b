#include "model/filter-kinds.h"

#include "analysis/filter/filter.h"
#include "analysis/views/list.h"
#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n.h>

static char *
keep_expression (const char *property, const char *text, GError **error)
{
  return g_strdup (text);
}

static char *
match_name (const char *property, const char *text, GError **error)
{
  g_autofree char *pattern = strpbrk (text, "*?") != NULL ? g_strdup (text) : g_strconcat ("*", text, "*", NULL);
  g_autofree char *quoted = strata_text_quote (pattern);

  return g_strdup_printf ("%s ~ %s", property, quoted);
}

static char *
match_function (const char *property, const char *text, GError **error)
{
  g_autofree char *quoted = strata_text_quote (text);

  return g_strdup_printf ("%s(%s)", property, quoted);
}

static char *
match_operations (const char *property, const char *text, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (text, -1);
  g_auto (GStrv) words = g_strsplit_set (lower, ", ", -1);
  GString *any = g_string_new (NULL);

  for (GStrv word = words; *word != NULL; word++)
    if (**word != '\0')
      {
        g_autofree char *quoted = strata_text_quote (*word);

        g_string_append_printf (any, "%s%s == %s", any->len > 0 ? " || " : "", property, quoted);
      }
  return g_string_free (any, FALSE);
}

/* Returns the texts before and after the dash, or the whole text if it has no dash. */
static GStrv
split_bounds (const char *text)
{
  GStrv bounds = g_strsplit (text, strstr (text, "–") != NULL ? "–" : "-", 2);

  for (GStrv bound = bounds; *bound != NULL; bound++)
    g_strstrip (*bound);
  return bounds;
}

static char *
match_bounds (const char *property, const char *text, GError **error)
{
  g_autoptr (GString) packed = g_string_new (text);

  g_string_replace (packed, " ", "", 0);

  g_auto (GStrv) bounds = split_bounds (packed->str);
  if (bounds[1] == NULL)
    return g_strdup_printf ("%s == %s", property, bounds[0]);
  if (*bounds[0] == '\0' || *bounds[1] == '\0')
    return g_strdup_printf ("%s %s %s%s", property, *bounds[0] != '\0' ? ">=" : "<=", bounds[0], bounds[1]);
  return g_strdup_printf ("%s >= %s && %s <= %s", property, bounds[0], property, bounds[1]);
}

const StrataFilterKind strata_filter_kinds[] = {
  { N_ ("Function"), "main", N_ ("Keeps what happened in it, or in anything that it called."), match_function,
    "IN_FUNCTION", &strata_functions_view },
  { N_ ("File"), "*.db", N_ ("A part of the path, or a pattern with * and ?."), match_name, "FILE",
    &strata_files_view },
  { N_ ("Threads"), "1,3-5", N_ ("A list of thread numbers."), strata_filter_from_selector, "THRID",
    &strata_threads_view },
  { N_ ("Process"), "cc1", N_ ("A part of its name, or a pattern with * and ?."), match_name, "PROCESS",
    &strata_processes_view },
  { N_ ("Operation"), "write, sync", N_ ("Any of read, write, open, close, sync, other and error."), match_operations,
    "OP", .offers_operations = TRUE },
  { N_ ("Size"), "4KiB - 1MiB", N_ ("One size, or from and to. Either may be left out."), match_bounds, "SIZE",
    &strata_datasize_view },
  { N_ ("Latency"), "10ms -", N_ ("From and to. Either may be left out."), match_bounds, "LATENCY",
    &strata_io_latencies_view },
  { N_ ("Samples"), "1,3-5", N_ ("A list of sample numbers."), strata_filter_from_selector, "SAMPLE_MAP",
    &strata_samples_view },
  { N_ ("CPUs"), "0-3", N_ ("A list of CPU numbers."), strata_filter_from_selector, "CPUID", &strata_cpus_view },
  [STRATA_FILTER_KIND_TIME] = { N_ ("Time"), "200ms - 1.5s", N_ ("From and to. Either may be left out.") },
  [STRATA_FILTER_KIND_EXPRESSION] = { N_ ("Expression"), "SIZE < 4KiB && FILE ~ '*.db'",
                                      N_ ("Any gprofng filter, with units and names."), keep_expression },
  { NULL },
};

gboolean
strata_range_parse (const char *text, StrataRange *range, GError **error)
{
  g_auto (GStrv) bounds = split_bounds (text);
  gboolean has_both = g_strv_length (bounds) == 2;

  *range = STRATA_ALL_TIME;
  if (has_both
      && ((*bounds[0] != '\0' && !strata_parse_time (bounds[0], &range->start, error))
          || (*bounds[1] != '\0' && !strata_parse_time (bounds[1], &range->end, error))))
    return FALSE;
  if (has_both && range->start < range->end)
    return TRUE;
  g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                       _ ("Give a start, a dash and a later end, such as 200ms - 1.5s."));
  return FALSE;
}

static void
append_seconds (GString *text, gint64 time)
{
  const gint64 second = 1000000000;

  g_string_append_printf (text, "%" G_GINT64_FORMAT ".%09" G_GINT64_FORMAT, time / second, time % second);
  while (text->str[text->len - 1] == '0' && text->str[text->len - 2] != '.')
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, 's');
}

char *
strata_range_to_text (StrataRange range)
{
  GString *text = g_string_new (NULL);

  append_seconds (text, MAX (range.start, 0));
  g_string_append (text, " - ");
  if (range.end < STRATA_ALL_TIME.end)
    append_seconds (text, MAX (range.end, 0));
  return g_string_free (text, FALSE);
}
