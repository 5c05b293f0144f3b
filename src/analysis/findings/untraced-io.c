/* Finds that the program can do I/O which its collector does not trace. */
#include "analysis/findings/rules.h"
#include "analysis/grouping/untraced-calls.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

void
strata_find_untraced_io (StrataRuleContext *context)
{
  const char *sentence = strata_rule_context_take (context, strata_describe_untraced_calls (context->query, FALSE));

  if (sentence != NULL)
    strata_rule_context_add (context, (StrataFinding){ "untraced-calls", NULL, sentence,
                                                       _ ("Record with “strata record”, which traces them."),
                                                       STRATA_NOT_RECORDED, &strata_files_view });
}
