/* What one process image had mapped at each address over time. It turns an address and a time into a frame: an object
 * and an offset in it. Add all mappings and unmappings in time order, index them, and then look addresses up. */
#pragma once

#include "profile/profile.h"

typedef struct _StrataAddressSpace StrataAddressSpace;

/* A range of addresses, and when it was mapped. */
typedef struct
{
  guint64 address;
  guint64 end;
  gint64 mapped;
  StrataFrame frame; /* for code: the frame at its first address. Its offset grows with the address. */
} StrataSegment;

typedef struct
{
  guint n_segments;   /* of code */
  guint n_addresses;  /* the different ones that were looked up */
  guint n_unresolved; /* those of them that are in no segment at any time */
} StrataAddressCounts;

StrataAddressSpace *strata_address_space_new (StrataProfile *profile, guint32 process);
void strata_address_space_free (StrataAddressSpace *self);

/* Maps the code of the object in the segment's frame, in place of a file that starts at the same address, and adds a
 * StrataMapping to the profile. A repeat of the current mapping is ignored. */
void strata_address_space_map_object (StrataAddressSpace *self, const StrataSegment *segment);
/* Maps code that is in no file, such as a compiled Java method. It lasts until a later segment covers it. */
void strata_address_space_map_generated (StrataAddressSpace *self, const StrataSegment *segment);
/* Maps a file for its data, and adds a StrataRegion to the profile. @file is interned. */
void strata_address_space_map_data (StrataAddressSpace *self, const StrataSegment *segment, const char *file);
/* Ends the mapping of the object or the data file that starts at @address, if there is one. */
void strata_address_space_unmap (StrataAddressSpace *self, guint64 address, gint64 time);
/* Prepares for lookups. Nothing can be mapped or unmapped after this. */
void strata_address_space_index (StrataAddressSpace *self);

/* Numbers the periods in which no code is mapped or unmapped. An address has one frame throughout an epoch. */
guint32 strata_address_space_get_epoch (const StrataAddressSpace *self, gint64 time);
/* The profile's frame for @address at @time, which is <Unknown> outside all segments. Sets *@varies to TRUE if the
 * address can have another frame at another time. */
guint32 strata_address_space_get_frame (StrataAddressSpace *self, guint64 address, gint64 time, gboolean *varies);
StrataAddressCounts strata_address_space_get_counts (const StrataAddressSpace *self);
