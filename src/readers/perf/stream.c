#include "readers/perf/stream.h"

#include "base/input.h"
#include "base/units.h"

#include <zstd.h>

#define HEADER_SIZE sizeof (struct perf_event_header)
/* Room for the longest record several times over, and small enough to stay in the cache. */
#define WINDOW_SIZE (512 * 1024)
/* After damage, so many headers in a row must be plausible. */
#define HEADERS_TO_RESUME 4
#define MAX_TRACING_DATA (64 * STRATA_MIB)
#define ALWAYS_ALLOWED (64 * STRATA_KIB)
/* Android's simpleperf numbers its own records from here. */
#define FIRST_SIMPLEPERF_RECORD 32768
#define TYPES_IN_RANGE 128

/* A part of a stream of records. */
typedef struct
{
  guint8 *bytes;
  gsize start; /* of what has not been used */
  gsize end;
  gboolean is_lost; /* the start is not known to be that of a record */
} Window;

typedef struct
{
  PerfScan *scan;
  const PerfDataFile *file;
  guint64 position; /* in the file, of the end of the outer window */
  Window outer;
  Window inner; /* what has been unpacked */
  ZSTD_DStream *decoder;
  guint64 records_left;
  guint64 bytes_left;
} Stream;

static StrataCursor
get_rest (const Stream *self, const Window *window)
{
  return (StrataCursor){ window->bytes + window->start, window->end - window->start, self->scan->is_swapped };
}

static void
make_room (Window *window)
{
  memmove (window->bytes, window->bytes + window->start, window->end - window->start);
  window->end -= window->start;
  window->start = 0;
}

/* Returns the size of the record at the start of @bytes, or 0 if none can have that header. */
static gsize
check_header (StrataCursor bytes)
{
  guint32 type = strata_cursor_peek (bytes, 0, 4) & ~FIRST_SIMPLEPERF_RECORD;
  gsize size = strata_cursor_peek (bytes, 6, 2);

  return type > 0 && type < TYPES_IN_RANGE && size >= HEADER_SIZE ? size : 0;
}

static gboolean
looks_like_records (StrataCursor bytes)
{
  guint n = 0;

  for (gsize size; n < HEADERS_TO_RESUME && (size = check_header (bytes)) > 0 && size <= bytes.left; n++)
    strata_cursor_take (&bytes, 1, size);
  return n == HEADERS_TO_RESUME || (n > 0 && bytes.left == 0);
}

/* Returns FALSE if the window needs more bytes. */
static gboolean
take_record (Stream *self, Window *window, gboolean is_complete, PerfRecord *record)
{
  for (; window->end - window->start >= HEADER_SIZE; window->start++)
    {
      StrataCursor rest = get_rest (self, window);
      gsize size = check_header (rest);

      if (window->is_lost && !is_complete && rest.left < WINDOW_SIZE / 2)
        return FALSE;
      if (size == 0 || (window->is_lost && !looks_like_records (rest)))
        {
          self->scan->n_garbled += !window->is_lost;
          window->is_lost = TRUE;
          continue;
        }
      window->is_lost = FALSE;
      if (size > rest.left)
        return FALSE;
      record->type = strata_cursor_read_32 (&rest);
      record->misc = strata_cursor_peek (strata_cursor_take (&rest, 1, 4), 0, 2);
      record->body = strata_cursor_take (&rest, 1, size - HEADER_SIZE);
      window->start += size;
      return TRUE;
    }
  return FALSE;
}

/* If a record makes no sense, its size may be wrong too, so the search for the next begins within it. */
static void
deliver (Stream *self, Window *window, PerfRecord *record)
{
  gsize size = record->body.left;

  record->number = self->scan->n_records++;
  self->scan->is_past_limit |= self->records_left-- == 0;
  if (self->scan->func (record, self->scan->data))
    return;
  self->scan->n_garbled++;
  if (window != NULL)
    {
      window->start -= size;
      window->is_lost = TRUE;
    }
}

static gboolean
should_stop (const Stream *self)
{
  return self->scan->is_past_limit || g_cancellable_is_cancelled (self->scan->cancellable);
}

static void
deliver_unpacked (Stream *self, gboolean is_complete)
{
  for (PerfRecord record; take_record (self, &self->inner, is_complete, &record);)
    deliver (self, &self->inner, &record);
}

/* The payloads of all compressed records are one stream, which is never closed. */
static void
unpack (Stream *self, const PerfRecord *record)
{
  StrataCursor body = record->body;
  StrataCursor packed =
      record->type == PERF_COMPRESSED2_RECORD ? strata_cursor_take (&body, strata_cursor_read_64 (&body), 1) : body;
  ZSTD_inBuffer input = { packed.at, packed.left };

  self->scan->n_garbled += packed.has_overrun;
  if (self->decoder == NULL)
    {
      self->decoder = ZSTD_createDStream ();
      self->inner.bytes = g_malloc (WINDOW_SIZE);
    }
  for (gboolean has_more = TRUE; has_more && !should_stop (self);)
    {
      make_room (&self->inner);

      ZSTD_outBuffer output = { self->inner.bytes + self->inner.end, WINDOW_SIZE - self->inner.end };
      if (ZSTD_isError (ZSTD_decompressStream (self->decoder, &output, &input)))
        {
          ZSTD_DCtx_reset (self->decoder, ZSTD_reset_session_only);
          self->scan->n_garbled++;
          self->inner.is_lost = TRUE;
          return;
        }
      self->inner.end += output.pos;
      self->scan->is_past_limit |= output.pos > self->bytes_left;
      self->bytes_left -= output.pos;
      has_more = input.pos < input.size || output.pos == output.size;
      deliver_unpacked (self, FALSE);
    }
}

/* Two types are followed by a payload that their size leaves out. Only that of tracing data is wanted. */
static void
deliver_with_payload (Stream *self, PerfRecord *record)
{
  guint64 size = strata_cursor_peek (record->body, 0, record->type == PERF_AUXTRACE_RECORD ? 8 : 4);
  guint64 start = self->position - (self->outer.end - self->outer.start);
  gsize n_in_window = self->outer.end - self->outer.start;

  self->scan->is_cut |= size > self->file->end - start;
  size = MIN (size, self->file->end - start);

  gsize n_wanted = record->type == PERF_TRACING_DATA_RECORD ? MIN (size, MAX_TRACING_DATA) : 0;
  g_autofree guint8 *payload = g_malloc (n_wanted + 1);
  record->body = (StrataCursor){ payload, strata_input_read (self->file->fd, start, payload, n_wanted) };
  deliver (self, NULL, record);
  self->outer.start += MIN (size, n_in_window);
  self->position = MAX (self->position, start + size);
}

/* Returns FALSE at the end of the file. */
static gboolean
fill (Stream *self)
{
  Window *window = &self->outer;

  make_room (window);

  gsize n = strata_input_read (self->file->fd, self->position, window->bytes + window->end,
                               MIN (WINDOW_SIZE - window->end, self->file->end - self->position));
  window->end += n;
  self->position += n;
  strata_progress_advance (self->scan->progress, n);
  return n > 0;
}

void
perf_scan_file (PerfScan *scan, const PerfDataFile *file)
{
  guint64 size = MIN (file->end - file->start, STRATA_TIB) + ALWAYS_ALLOWED;
  Stream self = { scan,
                  file,
                  file->start,
                  { g_malloc (WINDOW_SIZE) },
                  .records_left = size * PERF_MAX_RECORDS_PER_BYTE,
                  .bytes_left = size * PERF_MAX_EXPANSION };

  for (gboolean has_more = TRUE; has_more && !should_stop (&self);)
    {
      has_more = fill (&self);
      for (PerfRecord record; take_record (&self, &self.outer, !has_more, &record);)
        if (record.type == PERF_COMPRESSED_RECORD || record.type == PERF_COMPRESSED2_RECORD)
          unpack (&self, &record);
        else if (record.type == PERF_TRACING_DATA_RECORD || record.type == PERF_AUXTRACE_RECORD)
          deliver_with_payload (&self, &record);
        else
          deliver (&self, &self.outer, &record);
    }
  if (self.decoder != NULL)
    deliver_unpacked (&self, TRUE);
  scan->is_cut |= (self.outer.start < self.outer.end && !self.outer.is_lost)
                  || (self.inner.start < self.inner.end && !self.inner.is_lost) || self.position < file->end;
  ZSTD_freeDStream (self.decoder);
  g_free (self.inner.bytes);
  g_free (self.outer.bytes);
}
