/* The process's one pool of threads. They start when first needed and sleep when idle. A child of
 * fork starts its own. */
#pragma once

/* Calls `work` on this thread and on at most `helpers` others that are free to join in time, and
 * returns when all those calls have. So `work` must claim its pieces, and return only once none is
 * left to claim. */
void pool_share(int helpers, void (*work)(void *shared), void *shared);
