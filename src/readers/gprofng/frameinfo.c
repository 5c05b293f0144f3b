#include "readers/gprofng/frameinfo.h"

#include "readers/gprofng/packets.h"

#include <glib/gi18n-lib.h>

#define STACK_PACKET 11
#define LIST_PACKET 17
#define HEADER_SIZE 16
#define NATIVE_SECTION 1
#define JAVA_SECTION 2
#define LAST_SECTION 5 /* from 3 on, OpenMP and MPI */
#define LOOK_AHEAD 32
#define COMPRESSED 0x80000000u

typedef struct
{
  StrataFrameInfo *info;
  const StrataLog *log;
  StrataInterner list_ids;
} Parser;

/* Finds or adds a list, because a link can refer to one before it is written. */
static guint32
find_list (Parser *parser, guint64 id)
{
  guint32 index = strata_interner_add (&parser->list_ids, id, 0);

  if (index == parser->info->lists->len)
    g_array_append_vals (parser->info->lists, &(StrataWordList){ .link = STRATA_NONE }, 1);
  return index;
}

/* A section and a bare list packet have the same form from their flags on. */
static guint32
read_list (Parser *parser, const guint8 *bytes, gsize size)
{
  const StrataLog *log = parser->log;
  GArray *words = parser->info->words;
  guint64 id = strata_log_load (log, bytes + 8, 8);
  gboolean is_linked = (strata_log_load (log, bytes + 4, 4) & COMPRESSED) && size >= HEADER_SIZE + 8;
  gsize n_words = (size - HEADER_SIZE - (is_linked ? 8 : 0)) / log->word_size;

  if (size == HEADER_SIZE && id == 0)
    return STRATA_NONE;

  guint32 index = find_list (parser, id);
  const StrataWordList *known = &g_array_index (parser->info->lists, StrataWordList, index);
  if (known->n_words > 0 || size == HEADER_SIZE)
    return index;

  StrataWordList list = { words->len, n_words, STRATA_NONE };
  guint64 link;
  memcpy (&link, bytes + size - sizeof link, sizeof link);
  if (is_linked && link != 0)
    list.link = find_list (parser, GUINT64_FROM_LE (link));
  g_array_set_size (words, words->len + n_words);
  for (gsize i = 0; i < n_words; i++)
    {
      const guint8 *word = bytes + HEADER_SIZE + i * log->word_size;
      guint64 value = log->word_size == 8 ? strata_log_load (log, word, 8) : strata_log_load (log, word, 4);

      /* The markers for a cut or failed stack are small negative numbers. */
      if (log->word_size == 4 && value >= G_MAXUINT32 - 3)
        value = (guint64) (gint64) (gint32) value;
      g_array_index (words, guint64, list.first_word + i) = value;
    }
  g_array_index (parser->info->lists, StrataWordList, index) = list;
  return index;
}

static gboolean
read_stack (Parser *parser, const guint8 *bytes, gsize size)
{
  StrataFrameInfo *info = parser->info;
  StrataRawStack stack = { STRATA_NONE, STRATA_NONE };
  gsize offset = strata_log_load (parser->log, bytes + 4, 4);

  if (offset < HEADER_SIZE)
    return FALSE;
  while (offset + HEADER_SIZE <= size)
    {
      gsize section_size = strata_log_load (parser->log, bytes + offset, 4);
      guint kind = strata_log_load (parser->log, bytes + offset + 4, 4) & ~COMPRESSED;

      if (section_size < HEADER_SIZE || section_size > size - offset || kind < NATIVE_SECTION || kind > LAST_SECTION)
        break;
      if (kind == NATIVE_SECTION || kind == JAVA_SECTION)
        *(kind == JAVA_SECTION ? &stack.java : &stack.native) = read_list (parser, bytes + offset, section_size);
      offset += section_size;
    }
  if (strata_interner_add (&info->ids, strata_log_load (parser->log, bytes + 8, 8), 0) == info->stacks->len)
    g_array_append_val (info->stacks, stack);
  return offset <= size && size - offset < HEADER_SIZE;
}

/* The ids are hashes, so in a large file each lookup misses the cache unless it is prefetched. Returns how many packets
 * were prefetched. */
static guint
prefetch_ids (const Parser *parser, StrataPackets ahead)
{
  guint n = 0;

  for (; n < LOOK_AHEAD
         && (strata_packets_next_alike (&ahead, STACK_PACKET, HEADER_SIZE)
             || strata_packets_next_alike (&ahead, LIST_PACKET, HEADER_SIZE));
       n++)
    {
      guint64 section = ahead.type == STACK_PACKET ? strata_log_load (parser->log, ahead.bytes + 4, 4) : 0;

      if (ahead.type == STACK_PACKET)
        strata_interner_prefetch (&parser->info->ids, strata_log_load (parser->log, ahead.bytes + 8, 8), 0);
      if (section + HEADER_SIZE <= ahead.size)
        strata_interner_prefetch (&parser->list_ids, strata_log_load (parser->log, ahead.bytes + section + 8, 8), 0);
    }
  return n;
}

static void
read_packet (Parser *parser, StrataPackets *packets)
{
  if (packets->type != STACK_PACKET && packets->type != LIST_PACKET)
    packets->damage.n_unknown++;
  else if (packets->size >= HEADER_SIZE && packets->type == LIST_PACKET)
    read_list (parser, packets->bytes, packets->size);
  else if (packets->size < HEADER_SIZE || !read_stack (parser, packets->bytes, packets->size))
    packets->damage.n_invalid++;
}

/* Ends each stack where it would loop. Returns how many lists loop, or are named but were never written. */
static guint
cut_bad_links (GArray *all_lists)
{
  StrataWordList *lists = (StrataWordList *) all_lists->data;
  g_autofree guint32 *visitors = g_new0 (guint32, all_lists->len + 1);
  guint n_bad = 0;

  for (guint32 start = 0; start < all_lists->len; start++)
    {
      n_bad += lists[start].n_words == 0 && lists[start].link == STRATA_NONE;
      for (guint32 i = start; i != STRATA_NONE && visitors[i] == 0; i = lists[i].link)
        {
          visitors[i] = start + 1;
          if (lists[i].link != STRATA_NONE && visitors[lists[i].link] == start + 1)
            {
              lists[i].link = STRATA_NONE;
              n_bad++;
            }
        }
    }
  return n_bad;
}

void
strata_frame_info_read (StrataFrameInfo *self, const StrataExperiment *experiment)
{
  const char *loss = _ ("Some events may lack their call stack; they still count in the totals.");
  Parser parser = { self, experiment->log };
  g_auto (StrataPackets) packets = { 0 };
  StrataPacketFile file;

  *self = (StrataFrameInfo){ g_array_new (FALSE, FALSE, sizeof (guint64)),
                             g_array_new (FALSE, FALSE, sizeof (StrataWordList)),
                             .stacks = g_array_new (FALSE, FALSE, sizeof (StrataRawStack)), .is_damaged = TRUE };
  if (!strata_packet_file_open (&file, experiment, "data.frameinfo", STRATA_ALL_KINDS, loss))
    return;
  strata_packets_init (&packets, &file, 0, file.size);
  for (guint n_prefetched = 0; strata_packets_next (&packets);)
    {
      n_prefetched = n_prefetched > 1 ? n_prefetched - 1 : prefetch_ids (&parser, packets);
      read_packet (&parser, &packets);
    }
  self->is_damaged = strata_packet_file_close (&file, &packets.damage, STRATA_ALL_KINDS, loss);
  strata_interner_clear (&parser.list_ids);

  guint n_bad = cut_bad_links (self->lists);
  if (n_bad > 0)
    strata_experiment_warn (experiment, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "stacks-broken", file.name,
                            _ ("Call stacks that end early, because their outer part is missing: %u."), n_bad);
}

void
strata_frame_info_clear (StrataFrameInfo *self)
{
  g_array_unref (self->words);
  g_array_unref (self->lists);
  g_array_unref (self->stacks);
  strata_interner_clear (&self->ids);
}
