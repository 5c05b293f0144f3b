/* Runs every rule, and lists the findings with the most important first. */
#include "analysis/findings/summary.h"

#include "analysis/findings/path-time.h"
#include "analysis/findings/ranking.h"
#include "analysis/findings/rules.h"

#include "analysis/grouping/grouping.h"
#include "analysis/query/measured.h"

#include <glib/gi18n-lib.h>

/* The ids of two facts, and the codes of the notes that repeat them. */
#define METHOD "method"
#define METHOD_ADVICE "method-advice"

#define RULE_FUNCTION(name) strata_find_##name,
static void (*const rules[]) (StrataRuleContext *context) = { STRATA_FOR_EACH_RULE (RULE_FUNCTION) };

static const StrataFinding *
get_finding (const StrataTable *table, gint64 key)
{
  return &g_array_index (((const StrataRuleContext *) table->data)->findings, StrataFinding, key);
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (get_finding (table, key)->sentence);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  return g_strdup (get_finding (table, key)->filter);
}

static char *
dup_identity (const StrataTable *table, gint64 key)
{
  return g_strjoin ("\n", get_finding (table, key)->rule, get_finding (table, key)->subject, NULL);
}

/* The column's data is the offset of a string in a finding. */
static char *
dup_member (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (G_STRUCT_MEMBER (const char *, get_finding (table, row), column->data));
}

static char *
dup_view_id (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_finding (table, row)->view->id);
}

static void
add_member (StrataTable *table, const char *id, const char *title, gint64 offset)
{
  strata_table_add_text (table, id, title, STRATA_COLUMN_HIDDEN, dup_member)->data = offset;
}

static void
add_columns (StrataTable *table)
{
  const StrataColumnFlags hidden = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  StrataColumn *elapsed =
      strata_table_add_column (table, "elapsed", _ ("Saves at Most"), STRATA_UNIT_NS, STRATA_COLUMN_NO_SHARE);
  StrataColumn *stake =
      strata_table_add_column (table, "stake", _ ("Time at Stake"), STRATA_UNIT_NS, STRATA_COLUMN_NO_SHARE);

  add_member (table, "rule", _ ("Rule"), G_STRUCT_OFFSET (StrataFinding, rule));
  add_member (table, "advice", _ ("Advice"), G_STRUCT_OFFSET (StrataFinding, advice));
  strata_table_add_text (table, "evidence", _ ("See View"), 0, dup_view_id);
  add_member (table, "filter", _ ("Filter"), G_STRUCT_OFFSET (StrataFinding, filter));
  add_member (table, "label", _ ("Filter Label"), G_STRUCT_OFFSET (StrataFinding, label));

  StrataColumn *start = strata_table_add_column (table, "start", _ ("Start"), STRATA_UNIT_TIME, hidden);
  StrataColumn *end = strata_table_add_column (table, "end", _ ("End"), STRATA_UNIT_TIME, hidden);
  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataFinding *finding = get_finding (table, row);
      gboolean has_range = finding->range.end > finding->range.start;

      elapsed->values[row] = finding->elapsed;
      stake->values[row] = finding->stake;
      start->values[row] = has_range ? finding->range.start : STRATA_NOT_RECORDED;
      end->values[row] = has_range ? finding->range.end : STRATA_NOT_RECORDED;
    }
  if (((const StrataRuleContext *) table->data)->path == NULL)
    elapsed->flags |= STRATA_COLUMN_HIDDEN;
}

gboolean
strata_summary_note_is_method (const StrataWarning *note)
{
  return g_str_equal (note->code, METHOD) || g_str_equal (note->code, METHOD_ADVICE)
         || g_str_equal (note->code, STRATA_CLOCKS_ALIGNED);
}

char *
strata_summary_dup_method (const StrataTable *table)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < strata_warnings_get_length (table->warnings); i++)
    {
      const StrataWarning *note = strata_warnings_get (table->warnings, i);

      if (strata_summary_note_is_method (note))
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", note->message);
    }
  return g_string_free (text, text->len == 0);
}

static void
add_method_notes (StrataTable *table)
{
  const StrataProfile *profile = strata_table_get_profile (table);

  for (guint i = 0; i < profile->facts->len; i++)
    {
      const StrataFact *fact = strata_profile_get_fact (profile, i);

      if (g_str_equal (fact->id, METHOD))
        strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, METHOD, _ ("%s: %s"), fact->title,
                             fact->value);
      else if (g_str_equal (fact->id, METHOD_ADVICE))
        strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, METHOD_ADVICE, "%s", fact->value);
    }
  strata_warnings_add_those_with_code (table->warnings, profile->warnings, STRATA_CLOCKS_ALIGNED);
}

StrataTable *
strata_summary_compute_with (const StrataViewRequest *request, StrataExtraRule extra_rule, gpointer data,
                             GError **error)
{
  static const StrataRowKind finding_rows = { STRATA_SUBJECT_FINDING, dup_name, dup_filter, dup_identity };
  g_autoptr (StrataRuleContext) context = strata_rule_context_new (request->query, request->cancellable);

  strata_rule_context_load_path (context);
  for (guint i = 0; i < G_N_ELEMENTS (rules) && context->error == NULL; i++)
    rules[i](context);
  if (extra_rule != NULL && context->error == NULL)
    extra_rule (context, data);
  strata_rule_context_rank_findings (context);
  if (context->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&context->error));
      return NULL;
    }

  StrataTable *table = strata_table_new (request->query, &finding_rows, context->findings->len);
  table->data = g_steal_pointer (&context);
  table->destroy_data = (GDestroyNotify) strata_rule_context_free;
  add_columns (table);
  if (strata_profile_has_costly_threads (strata_table_get_profile (table)))
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "imbalance-not-checked",
                         _ ("Imbalance is not checked in a database this large. The view “imbalance” shows it."));
  if (table->n_rows == 0)
    strata_table_add_reason (table, STRATA_SEVERITY_NOTE, "no-findings",
                             _ ("Nothing stands out in what was recorded."));
  strata_warn_of_unrecorded_frees (request->query, STRATA_SEVERITY_NOTE, table->warnings);
  add_method_notes (table);
  return table;
}

static StrataTable *
compute_summary (const StrataViewRequest *request, GError **error)
{
  return strata_summary_compute_with (request, NULL, NULL, error);
}

const StrataView strata_summary_view = { "summary",
                                         N_ ("Summary"),
                                         STRATA_SECTION_SUMMARY,
                                         STRATA_ALL_KINDS,
                                         compute_summary,
                                         strata_view_always_has_data,
                                         .of_one_repeat = TRUE };
