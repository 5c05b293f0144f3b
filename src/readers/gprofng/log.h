/* Reads one process's log.xml. Strings are raw bytes that last as long as the log, and NULL if absent. Times are ns
 * from the process's own start. */
#pragma once

#include "readers/gprofng/xml-elements.h"

/* Packet types from here up are never events. */
#define STRATA_N_PACKET_TYPES 32

typedef struct
{
  const char *name;
  guint offset;
  guint width; /* 4 or 8; 0 for a string */
  gboolean is_signed;
} StrataLogField;

typedef enum
{
  STRATA_MARK_SAMPLE,
  STRATA_MARK_PAUSE,
  STRATA_MARK_RESUME,
  STRATA_MARK_GC_START,
  STRATA_MARK_GC_END,
  STRATA_MARK_SPAWN, /* about to make a child, or to exec */
  STRATA_MARK_THREAD_START,
  STRATA_MARK_THREAD_END,
  STRATA_MARK_ERROR,
  STRATA_MARK_WARNING,
  STRATA_MARK_COMMENT,
} StrataMarkKind;

/* One of the log's events. */
typedef struct
{
  StrataMarkKind kind;
  gint64 time;
  gint64 id;        /* of the message, the Java thread or the child, or 0 */
  const char *text; /* the label, name or message */
  const char *group;
  const char *parent_group;
} StrataMark;

typedef struct
{
  const char *name;
  gint64 tag;
} StrataLogCounter;

typedef struct
{
  GStringChunk *strings;
  /* The first value of each attribute that describes the process: "system.arch", "process.cwd", "setting.limit",
   * "synctrace.threshold". The name of an element, or of a kind of data, gives its text: "collector", "iotrace". */
  GHashTable *values;
  GArray *marks;                          /* StrataMark, in the order written */
  GArray *counters;                       /* StrataLogCounter */
  GArray *layouts[STRATA_N_PACKET_TYPES]; /* StrataLogField; NULL for a type that is not declared */
  guint n_cpus;
  gint64 origin; /* the machine's clock at the start; negative if the program never started */
  gint64 end;
  gboolean exited;
  gboolean executed; /* it ended by turning into another program */
  gboolean is_big_endian;
  guint word_size;
  gsize block_size;
  StrataXmlDamage damage;
} StrataLog;

/* An error's message is just the cause, without the file's name. */
StrataLog *strata_log_read (const char *directory, GError **error);
void strata_log_free (StrataLog *self);

const char *strata_log_get (const StrataLog *self, const char *key);
gint64 strata_log_get_number (const StrataLog *self, const char *key, gint64 fallback);
const StrataLogField *strata_log_find_field (const StrataLog *self, guint type, const char *name);

/* An unsigned number of @width bytes, in the recording's byte order. */
static inline guint64
strata_log_load (const StrataLog *self, const guint8 *bytes, guint width)
{
  guint64 value = 0;

  memcpy (&value, bytes, width);
  return self->is_big_endian ? GUINT64_FROM_BE (value) >> (64 - 8 * width) : GUINT64_FROM_LE (value);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLog, strata_log_free)
