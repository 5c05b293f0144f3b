#include "readers/perf/header.h"

#include "base/error.h"
#include "base/input.h"
#include "base/units.h"
#include "symbols/elf-file.h"

#include <glib/gi18n-lib.h>

#define MAGIC G_GUINT64_CONSTANT (0x32454c4946524550) /* "PERFILE2" */
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define N_FEATURE_WORDS 4
#define MAX_SECTION_SIZE (64 * STRATA_MIB)
#define BUILD_ID_HAS_SIZE (1 << 15)
#define UPDATE_OF_NAME 2

enum
{
  FEATURE_TRACING_DATA = 1,
  FEATURE_BUILD_IDS = 2,
  FEATURE_HOST = 3,
  FEATURE_RELEASE = 4,
  FEATURE_VERSION = 5,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_N_CPUS = 7,
  FEATURE_CPU = 8,
  FEATURE_COMMAND = 11,
  FEATURE_EVENT_NAMES = 12,
  FEATURE_STAT = 19,
  FEATURE_FOLDER = 24,
  FEATURE_CLOCK = 29,
};

typedef struct
{
  PerfHeader *header;
  int fd;
  guint64 size;
} File;

gboolean
perf_file_has_magic (const char *path)
{
  guint64 magic = 0;

  strata_input_read_start (path, &magic, sizeof magic);
  return magic == MAGIC || magic == GUINT64_SWAP_LE_BE (MAGIC);
}

void
perf_header_init (PerfHeader *self)
{
  *self = (PerfHeader){ .build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };
  perf_events_init (&self->events);
}

void
perf_header_clear (PerfHeader *self)
{
  perf_events_clear (&self->events);
  g_hash_table_unref (self->build_ids);
  g_free (self->host);
  g_free (self->release);
  g_free (self->version);
  g_free (self->architecture);
  g_free (self->cpu);
  g_strfreev (self->command);
}

static char *
dup_string (StrataCursor *data)
{
  StrataCursor text = strata_cursor_take (data, strata_cursor_read_32 (data), 1);

  return strata_cursor_dup_text (&text);
}

static void
read_string (StrataCursor *data, char **string)
{
  g_free (*string);
  *string = dup_string (data);
  if (**string == '\0')
    g_clear_pointer (string, g_free);
}

static void
take_build_id (PerfHeader *self, guint16 misc, StrataCursor *body)
{
  strata_cursor_take (body, 1, 4);

  StrataCursor id = strata_cursor_take (body, 1, PERF_LONGEST_BUILD_ID + 4);
  gsize size = misc & BUILD_ID_HAS_SIZE ? MIN (strata_cursor_peek (id, PERF_LONGEST_BUILD_ID, 1), PERF_LONGEST_BUILD_ID)
                                        : PERF_LONGEST_BUILD_ID;

  /* Old writers pad the ids of 16 and 8 bytes with zeros. */
  while (!(misc & BUILD_ID_HAS_SIZE) && size > 0 && strata_cursor_peek (id, size - 4, 4) == 0)
    size -= 4;
  if (size > 0 && (misc & PERF_RECORD_MISC_CPUMODE_MASK) < PERF_RECORD_MISC_HYPERVISOR)
    g_hash_table_insert (self->build_ids, strata_cursor_dup_text (body), strata_elf_format_build_id (id.at, size));
}

static void
read_build_ids (PerfHeader *self, StrataCursor *data)
{
  while (data->left > 0)
    {
      guint16 misc = strata_cursor_peek (*data, 4, 2);
      StrataCursor body = strata_cursor_take (data, MAX (strata_cursor_peek (*data, 6, 2), 1), 1);

      strata_cursor_take (&body, 1, sizeof (struct perf_event_header));
      take_build_id (self, misc, &body);
      data->has_overrun |= body.has_overrun;
    }
}

static void
read_command (PerfHeader *self, StrataCursor *data)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (guint32 n = strata_cursor_read_32 (data); n > 0 && data->left > 0; n--)
    {
      g_autofree char *word = dup_string (data);

      g_strv_builder_add (words, word);
    }
  g_strfreev (self->command);
  self->command = g_strv_builder_end (words);
}

static void
read_event_names (PerfHeader *self, StrataCursor *data)
{
  guint32 n = strata_cursor_read_32 (data), attribute_size = strata_cursor_read_32 (data);

  for (guint i = 0; i < n && data->left > 0; i++)
    {
      strata_cursor_take (data, 1, attribute_size);

      guint32 n_ids = strata_cursor_read_32 (data);
      g_autofree char *name = dup_string (data);
      PerfEvent *event =
          perf_events_find (&self->events, strata_cursor_peek (strata_cursor_take (data, n_ids, 8), 0, 8));

      if (event == NULL && i < self->events.all->len)
        event = perf_events_get (&self->events, i);
      if (event != NULL && !data->has_overrun)
        perf_event_set_name (event, g_steal_pointer (&name));
    }
}

static void
take_feature (PerfHeader *self, guint64 feature, StrataCursor data)
{
  char **strings[] = { [FEATURE_HOST] = &self->host,
                       [FEATURE_RELEASE] = &self->release,
                       [FEATURE_VERSION] = &self->version,
                       [FEATURE_ARCHITECTURE] = &self->architecture,
                       [FEATURE_CPU] = &self->cpu };

  if (feature < G_N_ELEMENTS (strings) && strings[feature] != NULL && data.left > 0)
    read_string (&data, strings[feature]);
  else if (feature == FEATURE_TRACING_DATA)
    perf_events_read_formats (&self->events, data);
  else if (feature == FEATURE_BUILD_IDS)
    read_build_ids (self, &data);
  else if (feature == FEATURE_N_CPUS)
    self->n_cpus = strata_cursor_peek (data, 4, 4);
  else if (feature == FEATURE_COMMAND)
    read_command (self, &data);
  else if (feature == FEATURE_EVENT_NAMES)
    read_event_names (self, &data);
  else if (feature == FEATURE_CLOCK)
    {
      self->date = (gint64) strata_cursor_peek (data, 8, 8);
      self->date_time = (gint64) strata_cursor_peek (data, 16, 8);
    }
  self->has_more_files |= feature == FEATURE_FOLDER;
  self->has_only_totals |= feature == FEATURE_STAT;
  self->is_garbled |= data.has_overrun;
}

static void
take_event_type (PerfHeader *self, StrataCursor body)
{
  guint64 config = strata_cursor_read_64 (&body);
  g_autofree char *name = strata_cursor_dup_text (&body);

  /* Events of other types can have the same number, so only tracepoints go by it. */
  for (guint i = 0; i < self->events.all->len; i++)
    if (perf_events_get (&self->events, i)->type == PERF_TYPE_TRACEPOINT
        && perf_events_get (&self->events, i)->config == config)
      perf_event_set_name (perf_events_get (&self->events, i), g_strdup (name));
}

void
perf_header_take_record (PerfHeader *self, const PerfRecord *record)
{
  StrataCursor body = record->body;

  if (record->type == PERF_ATTRIBUTE_RECORD)
    {
      StrataCursor attribute = strata_cursor_take (&body, strata_cursor_peek (body, 4, 4), 1);

      self->is_garbled |= !perf_events_add (&self->events, attribute, body);
    }
  else if (record->type == PERF_EVENT_TYPE_RECORD)
    take_event_type (self, body);
  else if (record->type == PERF_TRACING_DATA_RECORD)
    perf_events_read_formats (&self->events, body);
  else if (record->type == PERF_BUILD_ID_RECORD)
    take_build_id (self, record->misc, &body);
  else if (record->type == PERF_FEATURE_RECORD)
    {
      guint64 feature = strata_cursor_read_64 (&body);

      take_feature (self, feature, body);
    }
  else if (record->type == PERF_EVENT_UPDATE_RECORD && strata_cursor_read_64 (&body) == UPDATE_OF_NAME)
    {
      PerfEvent *event = perf_events_find (&self->events, strata_cursor_read_64 (&body));

      if (event != NULL)
        perf_event_set_name (event, strata_cursor_dup_text (&body));
    }
}

/* Reads as much of a part of the file as is there, into *@buffer. */
static StrataCursor
read_part (const File *file, guint64 offset, guint64 size, guint8 **buffer)
{
  gsize available = offset <= file->size ? MIN (size, file->size - offset) : 0;

  file->header->is_cut |= available < size;
  available = MIN (available, MAX_SECTION_SIZE);
  *buffer = g_malloc (available + 1);
  return (StrataCursor){ *buffer, strata_input_read (file->fd, offset, *buffer, available), file->header->is_swapped };
}

/* The same for the part whose offset and size come next in @table. */
static StrataCursor
read_section (const File *file, StrataCursor *table, guint8 **buffer)
{
  guint64 offset = strata_cursor_read_64 (table), size = strata_cursor_read_64 (table);

  return read_part (file, offset, size, buffer);
}

static void
read_attributes (const File *file, StrataCursor all, guint64 entry_size)
{
  /* The ids of different events do not overlap, so together they fit in the file. */
  for (guint64 n_id_bytes = 0; entry_size > SECTION_SIZE && all.left >= entry_size && n_id_bytes <= file->size;)
    {
      StrataCursor attribute = strata_cursor_take (&all, 1, entry_size - SECTION_SIZE);
      g_autofree guint8 *buffer = NULL;
      StrataCursor ids = read_section (file, &all, &buffer);

      n_id_bytes += ids.left;
      if (!perf_events_add (&file->header->events, attribute, ids))
        break;
    }
  file->header->is_garbled |= all.left > 0;
}

static void
read_features (const File *file, StrataCursor bits)
{
  guint64 words[N_FEATURE_WORDS], n_features = 0;
  g_autofree guint8 *table_buffer = NULL;

  for (guint i = 0; i < N_FEATURE_WORDS; i++)
    n_features += __builtin_popcountll (words[i] = strata_cursor_read_64 (&bits));
  file->header->has_more_files = (words[0] >> FEATURE_FOLDER & 1) != 0;
  if (file->header->is_unfinished)
    return;

  StrataCursor table = read_part (file, file->header->data_end, n_features * SECTION_SIZE, &table_buffer);
  for (guint feature = 0; feature < 64 * N_FEATURE_WORDS && table.left >= SECTION_SIZE; feature++)
    if (words[feature / 64] >> feature % 64 & 1)
      {
        g_autofree guint8 *buffer = NULL;

        take_feature (file->header, feature, read_section (file, &table, &buffer));
      }
}

static gboolean
refuse (GError **error, StrataError code, const char *cause)
{
  g_set_error_literal (error, STRATA_ERROR, (int) code, cause);
  return FALSE;
}

gboolean
perf_header_read (PerfHeader *self, int fd, guint64 size, GError **error)
{
  guint8 bytes[FILE_HEADER_SIZE];
  StrataCursor start = { bytes, strata_input_read (fd, 0, bytes, sizeof bytes) };
  const File file = { self, fd, size };

  start.is_swapped = self->is_swapped = strata_cursor_read_64 (&start) != MAGIC;
  self->data_start = PIPE_HEADER_SIZE;
  self->data_end = size;
  if (strata_cursor_read_64 (&start) == PIPE_HEADER_SIZE)
    return TRUE;

  g_autofree guint8 *buffer = NULL;
  guint64 entry_size = strata_cursor_read_64 (&start);
  StrataCursor attributes = read_section (&file, &start, &buffer);

  if (entry_size >= PERF_ATTR_SIZE_VER0 && attributes.left / entry_size > PERF_MAX_EVENTS)
    return refuse (error, STRATA_ERROR_LIMIT, _ ("it has more than the limit of 4,096 kinds of event"));
  read_attributes (&file, attributes, entry_size);
  self->data_start = strata_cursor_read_64 (&start);

  guint64 data_size = strata_cursor_read_64 (&start);
  if (start.has_overrun || self->events.all->len == 0 || self->data_start > size)
    return refuse (error, STRATA_ERROR_FORMAT, _ ("its header is cut off or damaged"));
  self->is_unfinished = data_size == 0;
  self->is_cut |= data_size > size - self->data_start;
  if (data_size > 0 && data_size <= size - self->data_start)
    self->data_end = self->data_start + data_size;
  strata_cursor_take (&start, 1, SECTION_SIZE);
  read_features (&file, start);
  self->is_garbled &= !self->is_cut;
  return TRUE;
}
