#include "output/gprofng/stacks.h"

#include "format/gprofng-packets.h"
#include "profile/frame-names.h"

#define STACK_PACKET 11
#define NATIVE_SECTION 1
/* As many as fit in a packet. */
#define MAX_DEPTH 8000

/* Invented addresses lie above those of any process. A named frame gets a few bytes, and a binary a whole slot. */
#define FIRST_NAME_ADDRESS (G_GUINT64_CONSTANT (1) << 58)
#define NAME_SIZE 16
#define FIRST_SLOT_ADDRESS (G_GUINT64_CONSTANT (1) << 59)
#define SLOT_SIZE (G_GUINT64_CONSTANT (1) << 36)

typedef struct
{
  guint32 size_and_type;
  guint32 section_offset;
  guint64 id;
  guint32 section_size;
  guint32 section_kind;
  guint64 list_id;
  guint64 words[];
} StackPacket;

typedef struct
{
  StrataMapping mapping;
  guint32 previous; /* the object's segment before this one, or STRATA_NONE */
} Segment;

/* A value that holds for one process, so that nothing needs clearing between processes. */
typedef struct
{
  guint32 turn;
  guint64 value;
} Slot;

struct _StrataGprofngStacks
{
  const StrataProfile *profile;
  const GPtrArray *paths;
  guint32 turn;        /* counts the processes from 1 */
  guint32 *written_in; /* by stack: a turn */
  Slot *addresses;     /* by frame */
  Slot *last_segments; /* by object */

  /* Of the current process. */
  const StrataGprofngFolder *folder;
  StrataGprofngPackets *packets;
  GArray *segments;
  StrataInterner names; /* (name, object) of the frames that are in no file */
};

StrataGprofngStacks *
strata_gprofng_stacks_new (const StrataProfile *profile, const GPtrArray *paths)
{
  StrataGprofngStacks *self = g_new (StrataGprofngStacks, 1);

  *self = (StrataGprofngStacks){ profile,
                                 paths,
                                 .written_in = g_new0 (guint32, profile->stacks.len),
                                 .addresses = g_new0 (Slot, profile->frames->len),
                                 .last_segments = g_new0 (Slot, profile->objects->len),
                                 .segments = g_array_new (FALSE, FALSE, sizeof (Segment)) };
  return self;
}

void
strata_gprofng_stacks_free (StrataGprofngStacks *self)
{
  g_assert (self->packets == NULL);
  g_free (self->written_in);
  g_free (self->addresses);
  g_free (self->last_segments);
  g_array_unref (self->segments);
  g_free (self);
}

static guint32
get_last_segment (const StrataGprofngStacks *self, guint32 object)
{
  return self->last_segments[object].turn == self->turn ? self->last_segments[object].value : STRATA_NONE;
}

static void
add_segment (StrataGprofngStacks *self, const StrataMapping *mapping)
{
  Segment segment = { *mapping, get_last_segment (self, mapping->object) };

  self->last_segments[mapping->object] = (Slot){ self->turn, self->segments->len };
  g_array_append_val (self->segments, segment);
}

/* Mappings that overlap are equal. */
static int
compare_ranges (gconstpointer a, gconstpointer b)
{
  const StrataMapping *first = a, *second = b;

  return (first->address >= second->address + second->size) - (second->address >= first->address + first->size);
}

/* Real addresses are kept, because they also locate the variables. But a mapping has no time, so where two took turns
 * at one address, only the first can have it. */
void
strata_gprofng_stacks_begin_process (StrataGprofngStacks *self, const StrataProcessRecords *records,
                                     const StrataGprofngFolder *folder)
{
  g_autoptr (GTree) taken = g_tree_new (compare_ranges);

  self->turn++;
  self->folder = folder;
  self->packets = strata_gprofng_packets_new (folder, "data.frameinfo");
  /* gprofng passes over a process whose file is empty, so it starts with a packet of padding. */
  strata_gprofng_packets_add (self->packets, 0, sizeof (guint64));
  for (guint i = 0; i < records->mappings->len; i++)
    {
      StrataMapping *mapping = records->mappings->pdata[i];

      if (self->paths->pdata[mapping->object] != NULL && mapping->size > 0 && mapping->size < SLOT_SIZE
          && mapping->offset < SLOT_SIZE && mapping->address < FIRST_NAME_ADDRESS - SLOT_SIZE
          && g_tree_lookup (taken, mapping) == NULL)
        {
          g_tree_insert (taken, mapping, mapping);
          add_segment (self, mapping);
        }
    }
}

static guint64
place_in_object (StrataGprofngStacks *self, guint32 object, guint64 offset)
{
  for (guint32 i = get_last_segment (self, object); i != STRATA_NONE;)
    {
      Segment *segment = &g_array_index (self->segments, Segment, i);
      StrataMapping *mapping = &segment->mapping;

      if (mapping->address >= FIRST_SLOT_ADDRESS)
        mapping->size = MAX (mapping->size, offset + 1);
      if (offset >= mapping->offset && offset - mapping->offset < mapping->size)
        return mapping->address + (offset - mapping->offset);
      i = segment->previous;
    }

  StrataMapping invented = { .object = object, FIRST_SLOT_ADDRESS + self->segments->len * SLOT_SIZE, offset + 1 };
  add_segment (self, &invented);
  return invented.address + offset;
}

static guint64
place_frame (StrataGprofngStacks *self, const StrataFrame *frame)
{
  const char *name = frame->function;

  if (name == NULL && frame->object != STRATA_NONE)
    {
      if (self->paths->pdata[frame->object] != NULL && frame->offset < SLOT_SIZE)
        return place_in_object (self, frame->object, frame->offset);
      name = strata_profile_get_object (self->profile, frame->object)->name;
    }
  if (g_strcmp0 (name, STRATA_FRAME_TRUNCATED) == 0)
    return STRATA_WORD_TRUNCATED;
  if (g_strcmp0 (name, STRATA_FRAME_UNWIND_FAILED) == 0)
    return STRATA_WORD_UNWIND_FAILED;

  guint64 index =
      strata_interner_add (&self->names, GPOINTER_TO_SIZE (name != NULL ? name : "<Unknown>"), frame->object);
  return FIRST_NAME_ADDRESS + index * NAME_SIZE;
}

guint64
strata_gprofng_stacks_get_leaf (StrataGprofngStacks *self, guint32 stack)
{
  guint32 frame = strata_profile_get_stack_frame (self->profile, stack);

  if (frame == STRATA_NONE)
    return 0;
  if (self->addresses[frame].turn != self->turn)
    self->addresses[frame] = (Slot){ self->turn, place_frame (self, strata_profile_get_frame (self->profile, frame)) };
  return self->addresses[frame].value;
}

static void
write_stack (StrataGprofngStacks *self, guint32 stack, guint64 id)
{
  guint depth = 0;

  for (guint32 rest = stack; rest != STRATA_EMPTY_STACK && depth < MAX_DEPTH; depth++)
    rest = strata_profile_get_stack_caller (self->profile, rest);

  gsize size = sizeof (StackPacket) + depth * sizeof (guint64);
  StackPacket *packet = strata_gprofng_packets_add (self->packets, STACK_PACKET, size);
  packet->section_offset = offsetof (StackPacket, section_size);
  packet->id = packet->list_id = id;
  packet->section_size = size - packet->section_offset;
  packet->section_kind = NATIVE_SECTION;
  for (guint i = 0; i < depth; i++, stack = strata_profile_get_stack_caller (self->profile, stack))
    packet->words[i] = strata_gprofng_stacks_get_leaf (self, stack);
  if (stack != STRATA_EMPTY_STACK)
    packet->words[depth - 1] = STRATA_WORD_TRUNCATED;
}

guint64
strata_gprofng_stacks_add (StrataGprofngStacks *self, guint32 stack)
{
  /* gprofng expects hashes. An odd factor keeps them distinct, and gives 0 only for the empty stack. */
  guint64 id = (stack * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) & G_MAXINT64;

  if (stack != STRATA_EMPTY_STACK && self->written_in[stack] != self->turn)
    {
      self->written_in[stack] = self->turn;
      write_stack (self, stack, id);
    }
  return id;
}

static void
begin_mapping (GString *map, const char *kind, guint64 address, guint64 size, const char *name)
{
  g_string_append_printf (map,
                          "<event kind=\"map\" object=\"%s\" tstamp=\"0.000000000\" vaddr=\"0x%016" G_GINT64_MODIFIER
                          "X\" size=\"%" G_GUINT64_FORMAT "\"",
                          kind, address, size);
  strata_gprofng_append_attribute (map, "name", name);
}

void
strata_gprofng_stacks_end_process (StrataGprofngStacks *self)
{
  g_autoptr (GString) map = g_string_new ("\n");

  for (guint i = 0; i < self->segments->len; i++)
    {
      const StrataMapping *mapping = &g_array_index (self->segments, Segment, i).mapping;

      begin_mapping (map, "segment", mapping->address, mapping->size, self->paths->pdata[mapping->object]);
      strata_gprofng_append_attribute (map, "buildid",
                                       strata_profile_get_object (self->profile, mapping->object)->build_id);
      g_string_append_printf (
          map, " pagesz=\"4096\" foffset=\"+0x%08" G_GINT64_MODIFIER "X\" modes=\"0x005\" chksum=\"0x0\"/>\n",
          mapping->offset);
    }
  for (guint64 i = 0; i < self->names.len; i++)
    {
      begin_mapping (map, "function", FIRST_NAME_ADDRESS + i * NAME_SIZE, NAME_SIZE,
                     GSIZE_TO_POINTER (self->names.pairs[i].a));
      g_string_append (map, "/>\n");
    }
  strata_gprofng_folder_append (self->folder, "map.xml", map->str, map->len, 0);
  g_clear_pointer (&self->packets, strata_gprofng_packets_close);
  g_array_set_size (self->segments, 0);
  strata_interner_clear (&self->names);
}
