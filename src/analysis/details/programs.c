#include "analysis/details/programs.h"

#include "analysis/code/counted-threads.h"
#include "analysis/table/property-table.h"
#include "analysis/views/list.h"

#define MOST_PROGRAMS 6

typedef struct
{
  const char *name;
  gint64 time;
  guint n_processes;
  GString *indices;
} Program;

static void
program_free (gpointer data)
{
  g_string_free (((Program *) data)->indices, TRUE);
  g_free (data);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const Program *first = *(Program *const *) a, *second = *(Program *const *) b;

  return (first->time < second->time) - (first->time > second->time);
}

static GPtrArray *
sum_by_name (const StrataTable *processes, const StrataColumn *cpu)
{
  const StrataProfile *profile = strata_table_get_profile (processes);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *programs = g_ptr_array_new_with_free_func (program_free);

  for (guint row = 0; cpu != NULL && row < processes->n_rows; row++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, processes->keys[row]);
      const char *name = process->title != NULL  ? process->title
                         : process->name != NULL ? process->name
                                                 : process->label;
      Program *program = g_hash_table_lookup (by_name, name);

      if (program == NULL)
        {
          program = g_memdup2 (&(Program){ name, .indices = g_string_new (NULL) }, sizeof (Program));
          g_hash_table_insert (by_name, (gpointer) name, program);
          g_ptr_array_add (programs, program);
        }
      program->time += MAX (strata_table_get_value (processes, cpu, row), 0);
      g_string_append_printf (program->indices, "%s%u", program->n_processes++ > 0 ? ", " : "",
                              (guint) processes->keys[row]);
    }
  g_ptr_array_sort (programs, compare_times);
  return programs;
}

static void
add_programs (StrataPropertyTable *properties, const StrataTable *processes)
{
  const StrataColumn *cpu = strata_table_find_column (processes, "totalcpu");
  g_autoptr (GPtrArray) programs = sum_by_name (processes, cpu);

  for (guint i = 0; programs->len > 1 && i < MIN (programs->len, MOST_PROGRAMS); i++)
    {
      const Program *program = programs->pdata[i];

      if (program->time == 0)
        break;

      g_autofree char *time = strata_format_value (STRATA_UNIT_NS, program->time);
      g_autofree char *share =
          strata_format_share ((double) program->time / strata_table_get_real (processes, cpu, STRATA_TOTAL_ROW));
      g_autofree char *text = g_strdup_printf ("%s · %s", time, share);

      strata_property_table_add (properties, program->name, text, program->time);
      strata_property_table_take_filter (properties, g_strdup_printf ("PROCESS_INDEX IN (%s)", program->indices->str));
    }
}

StrataTable *
strata_list_busiest_programs (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gboolean has_several = strata_view_has_data (&strata_processes_view, profile)
                         && (strata_profile_has_job (profile) || !strata_profile_has_ranks (profile));
  g_autoptr (StrataTable) processes =
      has_several ? strata_view_compute (&strata_processes_view, query, NULL, cancellable, error) : NULL;

  if (has_several && processes == NULL)
    return NULL;

  StrataPropertyTable *properties = strata_property_table_new ();

  if (processes != NULL)
    add_programs (properties, processes);
  return strata_property_table_free_to_table (properties, query);
}
