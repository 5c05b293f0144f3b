#include "analysis/views/findings/review.h"
#include "analysis/views/untraced.h"

#include <glib/gi18n-lib.h>

void
strata_find_blind_spots (StrataReview *review)
{
  const char *sentence = strata_review_take (review, strata_describe_untraced_calls (review->query, FALSE));

  if (sentence != NULL)
    strata_review_add (review, (StrataFinding){ "untraced-calls", NULL, sentence,
                                                _ ("Record with “strata record”, which traces them."),
                                                STRATA_NOT_RECORDED, "files" });
}
