/* Splits an expression into tokens, and says where in it an error lies. */
#pragma once

#include "base/error.h"

typedef struct
{
  const char *text;
  /* If NULL, an expression that gprofng and C read differently is an error. Otherwise it is read as gprofng does, and
   * this array gets the FilterEdit that would make that explicit. */
  GArray *edits;
  GError *error; /* the first error */
  guint column;  /* of that error, in characters from 1 */
  char *caution; /* the first caution */
} FilterSource;

/* @at points into the text. Always returns FALSE. */
gboolean filter_source_fail (FilterSource *self, const char *at, const char *format, ...) G_GNUC_PRINTF (3, 4);
void filter_source_caution (FilterSource *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void filter_source_clear (FilterSource *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FilterSource, filter_source_clear)

typedef enum
{
  FILTER_TOKEN_END, /* also after an error */
  FILTER_TOKEN_NUMBER,
  FILTER_TOKEN_STRING,
  FILTER_TOKEN_WORD,
  FILTER_TOKEN_SYMBOL,
} FilterTokenType;

typedef struct
{
  FilterTokenType type;
  const char *start;
  const char *end;
  guint64 number;
} FilterToken;

/* The first token at or after @from. */
FilterToken filter_token_read (FilterSource *source, const char *from);
/* Whether it is this symbol, or this word in either case. */
gboolean filter_token_is (const FilterToken *self, const char *text);
/* What a string stands for, or any other token as it was written. */
char *filter_token_dup_text (const FilterToken *self);
