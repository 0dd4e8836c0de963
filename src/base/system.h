/* What the system grants this process. `root` is "", or a folder that stands in for / . */
#pragma once

/* The bytes that it can still take: the least that the machine, its control groups and its limit
 * on address space allow. */
double memory_available(const char *root);

/* The cores' worth of time that its control groups allow, rounded up; INFINITY without a quota. */
double core_quota(const char *root);

/* OMP_NUM_THREADS if that is set, and otherwise the cores that this thread may run on, within the
 * quota; at most OMP_THREAD_LIMIT. Clusters set these two for every numerical library. */
int default_threads(void);

double seconds_now(void);
