/* HDF5 may be built without locks, and prints its errors unless it is told not to. */
#pragma once

#include "base/run.h"

/* Until scratch is rewound, no other thread of ours enters HDF5, and it is silent. Then its handler
 * of errors is put back. */
FSP_MUST_USE fsp_status hdf5_enter(fsp_run *run);
