#include "model/read-ahead.h"

#define N_ROWS_TO_READ 210

void
strata_order_read_ahead (const StrataOrder *order, GCancellable *cancellable)
{
  const StrataTable *table = strata_order_get_table (order);
  guint n_rows;
  const guint32 *rows = strata_order_get_children (order, STRATA_TOTAL_ROW, &n_rows);

  for (guint i = 0; i < MIN (n_rows, N_ROWS_TO_READ) && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_free (strata_table_dup_name (table, rows[i]));
      for (guint j = 0; j < table->columns->len; j++)
        {
          const StrataColumn *column = table->columns->pdata[j];

          if (column->dup_text != NULL && !(column->flags & STRATA_COLUMN_HIDDEN))
            g_free (column->dup_text (table, column, rows[i]));
        }
    }
}
