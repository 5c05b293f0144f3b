/* Tells what a thread waits for from the kernel's functions on its stack. */
#pragma once

#include "profile/profile.h"

typedef struct
{
  StrataActivity activity;
  StrataWaitReason reason;
  gboolean has_names; /* the stack has named functions of the kernel, so a plain sleep is none of the other waits */
} PerfWaitReason;

/* @activity is what the kernel's state of the thread tells. */
PerfWaitReason perf_find_wait_reason (const StrataProfile *profile, guint32 stack, StrataActivity activity);
