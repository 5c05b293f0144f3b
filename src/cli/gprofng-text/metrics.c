#include "cli/gprofng-text/metrics.h"

#include "output/metric-spec.h"

#include <glib/gi18n-lib.h>

/* gprofng's metrics with its titles, in the order in which it lists them. */
static const struct
{
  const char *id;
  const char *title;
  const char *heading;
} known[] = {
  { "sync", "Sync Wait Time", "Sync Wait" },
  { "syncn", "Sync Wait Count" },
  { "heapallocbytes", "Bytes Allocated" },
  { "heapalloccnt", "Allocations" },
  { "heapleakbytes", "Bytes Leaked" },
  { "heapleakcnt", "Leaks" },
  { "ioreadtime", "Read Time" },
  { "ioreadbytes", "Read Bytes" },
  { "ioreadcnt", "Read Count" },
  { "iowritetime", "Write Time" },
  { "iowritebytes", "Write Bytes" },
  { "iowritecnt", "Write Count" },
  { "ioothertime", "Other I/O Time" },
  { "ioothercnt", "Other I/O Count" },
  { "ioerrortime", "I/O Error Time" },
  { "ioerrorcnt", "I/O Error Count" },
  { "total", "Total Thread Time", "Total Thread" },
  { "totalcpu", "Total CPU Time", "Total CPU" },
  { "user", "User CPU Time", "User CPU" },
  { "system", "System CPU Time", "Sys. CPU" },
  { "trap", "Trap CPU Time", "Trap CPU" },
  { "lock", "User Lock Time", "User Lock" },
  { "datapfault", "Data Page Fault Time", "Data Page Fault" },
  { "textpfault", "Text Page Fault Time", "Text Page Fault" },
  { "kernelpfault", "Kernel Page Fault Time", "Kernel Page Fault" },
  { "stop", "Stopped Time", "Stopped" },
  { "wait", "Wait CPU Time", "Wait CPU" },
  { "sleep", "Sleep Time", "Sleep" },
};

static const TextItem plain_items[] = {
  { TEXT_FIELD_SIZE, "size", "Size", "Size", .shows_value = TRUE },
  { TEXT_FIELD_ADDRESS, "address", "PC Address", "PC Addr.", .shows_value = TRUE },
  { TEXT_FIELD_NAME, "name", "Name", "Name", .shows_value = TRUE },
};

#define NAME_ITEM (plain_items[G_N_ELEMENTS (plain_items) - 1])
#define DEFAULT_SPEC                                                                                                   \
  "i+heapleakbytes:i+heapleakcnt:i+heapallocbytes:i+heapalloccnt:ei.%totalcpu:ei.hwc:i.sync:i+syncn:i.ioreadtime:"     \
  "i.iowritetime:i.ioothertime:i.ioerrortime:name"

gboolean
text_item_is_time (const TextItem *self)
{
  return self->metric != NULL && self->metric->unit == STRATA_UNIT_NS;
}

char *
text_item_dup_spec (const TextItem *self)
{
  const char *value = !self->shows_value ? "" : text_item_is_time (self) ? "." : "+";

  if (self->flavor == STRATA_FLAVOR_NONE)
    return g_strdup (self->id);

  char letter = g_ascii_tolower (*text_item_get_flavor_name (self));
  return g_strdup_printf ("%c%s%s%s", letter, value, self->shows_percent ? "%" : "", self->id);
}

const char *
text_item_get_flavor_name (const TextItem *self)
{
  static const char *const names[] = {
    [STRATA_FLAVOR_NONE] = "", [STRATA_FLAVOR_EXCLUSIVE] = "Exclusive", [STRATA_FLAVOR_INCLUSIVE] = "Inclusive"
  };

  return self->is_attributed ? "Attributed" : names[self->flavor];
}

char *
text_item_dup_title (const TextItem *self)
{
  return g_strconcat (text_item_get_flavor_name (self), self->flavor != STRATA_FLAVOR_NONE ? " " : "", self->title,
                      NULL);
}

static TextItem
describe_metric (const StrataMetric *metric)
{
  TextItem item = { TEXT_FIELD_METRIC, metric->id, metric->title, metric->title, metric, .shows_value = TRUE };

  for (guint i = 0; i < G_N_ELEMENTS (known); i++)
    if (g_str_equal (known[i].id, metric->id))
      {
        item.title = known[i].title;
        item.heading = known[i].heading != NULL ? known[i].heading : known[i].title;
      }
  return item;
}

static gboolean
is_defined_by_recording (const StrataMetric *metric)
{
  return metric != NULL && (metric->kind == STRATA_KIND_COUNTER || metric->kind == STRATA_KIND_VALUE);
}

void
text_metrics_init (TextMetrics *self, const StrataProfile *profile)
{
  *self = (TextMetrics){ profile, g_array_new (FALSE, FALSE, sizeof (TextItem)) };
  for (guint i = 0; i < G_N_ELEMENTS (known) + profile->metrics->len; i++)
    {
      gboolean is_known = i < G_N_ELEMENTS (known);
      const StrataMetric *metric = is_known ? strata_profile_find_metric (profile, known[i].id)
                                            : strata_profile_get_metric (profile, i - G_N_ELEMENTS (known));

      if (metric->recorded && (is_known || is_defined_by_recording (metric)))
        {
          TextItem item = describe_metric (metric);

          g_array_append_val (self->available, item);
        }
    }
  g_array_append_vals (self->available, plain_items, G_N_ELEMENTS (plain_items));
  text_metrics_choose (self, "default", TRUE, NULL);
}

void
text_metrics_clear (TextMetrics *self)
{
  g_clear_pointer (&self->available, g_array_unref);
  g_clear_pointer (&self->chosen, g_array_unref);
}

static TextItem *
find_item (const GArray *items, const char *id, StrataFlavor flavor)
{
  for (guint i = 0; i < items->len; i++)
    if (g_array_index (items, TextItem, i).flavor == flavor && g_str_equal (g_array_index (items, TextItem, i).id, id))
      return &g_array_index (items, TextItem, i);
  return NULL;
}

static void
add_item (GArray *items, TextItem item)
{
  TextItem *same = find_item (items, item.id, item.flavor);

  if (same == NULL)
    g_array_append_val (items, item);
  else
    {
      same->shows_value |= item.shows_value;
      same->shows_percent |= item.shows_percent;
    }
}

/* Adds @item in each flavor that @parsed asks for. Attributed counts as inclusive, since each report decides whether
 * its values are attributed. */
static void
add_flavors (GArray *items, TextItem item, const StrataMetricItem *parsed)
{
  if (item.metric == NULL)
    {
      add_item (items, item);
      return;
    }
  item.shows_value = (parsed->show & STRATA_SHOW_VALUE) != 0;
  item.shows_percent = (parsed->show & STRATA_SHOW_PERCENT) != 0;
  for (guint i = 0; i < parsed->n_flavors && !parsed->is_hidden; i++)
    {
      item.flavor = parsed->flavors[i].flavor;
      if (item.flavor != STRATA_FLAVOR_NONE)
        add_item (items, item);
    }
}

static gboolean
add_named_items (const TextMetrics *self, const char *word, GArray *items, GError **error)
{
  StrataMetricItem parsed = strata_metric_item_parse (word);
  gboolean all = parsed.group == STRATA_ITEM_GROUP_ALL, counters = parsed.group == STRATA_ITEM_GROUP_COUNTERS;
  gboolean found = all || counters;

  /* An item without flavors means the exclusive value, whatever its visibilities are. */
  if (parsed.n_flavors == 0)
    parsed = (StrataMetricItem){ parsed.name, .show = STRATA_SHOW_VALUE, .flavors = { { STRATA_FLAVOR_EXCLUSIVE } },
                                 .n_flavors = 1 };
  for (guint i = 0; i < self->available->len; i++)
    {
      const TextItem *item = &g_array_index (self->available, TextItem, i);

      if (all || (counters && is_defined_by_recording (item->metric))
          || g_ascii_strcasecmp (item->id, parsed.name) == 0)
        {
          add_flavors (items, *item, &parsed);
          found = TRUE;
        }
    }

  /* Strata's own metrics are not listed, but can be named. */
  g_autofree char *id = g_ascii_strdown (parsed.name, -1);
  const StrataMetric *metric = found ? NULL : strata_profile_find_metric (self->profile, id);
  if (metric != NULL && metric->recorded)
    add_flavors (items, describe_metric (metric), &parsed);
  else if (!found)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                   _ ("The recording has no metric “%s”. “metric_list” shows those that it has."), word);
      return FALSE;
    }
  return TRUE;
}

/* The first exclusive metric, or else the first of any flavor. */
static TextItem
find_first_metric (const GArray *items)
{
  TextItem found = NAME_ITEM;

  for (guint i = 0; i < items->len && found.flavor != STRATA_FLAVOR_EXCLUSIVE; i++)
    if (g_array_index (items, TextItem, i).flavor == STRATA_FLAVOR_EXCLUSIVE
        || (found.metric == NULL && g_array_index (items, TextItem, i).metric != NULL))
      found = g_array_index (items, TextItem, i);
  return found;
}

gboolean
text_metrics_choose (TextMetrics *self, const char *spec, gboolean lenient, GError **error)
{
  gboolean is_default = g_ascii_strcasecmp (spec, "default") == 0;
  g_auto (GStrv) words = g_strsplit (is_default ? DEFAULT_SPEC : spec, ":", -1);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (TextItem));

  lenient |= is_default;
  for (char **word = words; *word != NULL; word++)
    if (*g_strstrip (*word) != '\0' && !add_named_items (self, *word, items, lenient ? NULL : error) && !lenient)
      return FALSE;
  add_item (items, NAME_ITEM);

  self->sort = find_first_metric (items);
  self->reversed = FALSE;
  g_clear_pointer (&self->chosen, g_array_unref);
  self->chosen = g_steal_pointer (&items);
  return TRUE;
}

gboolean
text_metrics_sort (TextMetrics *self, const char *spec, gboolean lenient, GError **error)
{
  g_auto (GStrv) words = g_strsplit (spec + (*spec == '-'), ":", -1);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (TextItem));

  for (char **word = words; *word != NULL; word++)
    add_named_items (self, g_strstrip (*word), items, NULL);
  for (guint i = 0; i < items->len; i++)
    {
      const TextItem *wanted = &g_array_index (items, TextItem, i);
      const TextItem *chosen = find_item (self->chosen, wanted->id, wanted->flavor);

      if (chosen != NULL || i == items->len - 1)
        {
          self->sort = chosen != NULL ? *chosen : g_array_index (items, TextItem, 0);
          self->reversed = *spec == '-';
          return TRUE;
        }
    }
  if (!lenient)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                 _ ("Cannot sort by “%s”. “metric_list” shows the metrics that there are."), spec);
  return lenient;
}

GArray *
text_metrics_list_shown (const TextMetrics *self, TextFlavors flavors, StrataKinds kinds)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (TextItem));

  for (guint i = 0; i < self->chosen->len; i++)
    {
      TextItem item = g_array_index (self->chosen, TextItem, i);

      if (flavors != TEXT_FLAVORS_CHOSEN && item.metric != NULL)
        {
          item.is_attributed = flavors == TEXT_FLAVORS_ATTRIBUTED;
          item.flavor = item.is_attributed ? STRATA_FLAVOR_INCLUSIVE : STRATA_FLAVOR_EXCLUSIVE;
        }
      if (item.metric != NULL ? (kinds & STRATA_KIND_BIT (item.metric->kind)) != 0
                              : flavors == TEXT_FLAVORS_CHOSEN || item.field == TEXT_FIELD_NAME)
        add_item (items, item);
    }
  return items;
}

TextItem
text_metrics_find_sort (const TextMetrics *self, const GArray *items)
{
  const TextItem *same = find_item (items, self->sort.id, self->sort.flavor);

  if (same == NULL)
    same = find_item (items, self->sort.id, find_first_metric (items).flavor);
  return same != NULL ? *same : self->sort.field == TEXT_FIELD_NAME ? self->sort : find_first_metric (items);
}
