/* Remembers which descriptor stands behind the data that epoll returns, which only the program can read. */
#pragma once

#include "record/tracking/session.h"

typedef struct _StrataEpollSets StrataEpollSets;

StrataEpollSets *strata_epoll_sets_new (void);
void strata_epoll_sets_free (StrataEpollSets *self);
void strata_epoll_sets_change (StrataEpollSets *self, const StrataImage *image, const StrataWatchMessage *change);
/* Returns the descriptor's id, or 0. */
guint32 strata_epoll_sets_find (const StrataEpollSets *self, const StrataImage *image, int epoll_fd, guint64 data);
