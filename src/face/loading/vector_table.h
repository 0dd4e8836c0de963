/* The faces of photos as a table of their vectors. */
#pragma once

#include "data/data.h"

/* As fsp_photos_embed. `table` comes from data_create. */
FSP_MUST_USE fsp_status vector_table_load(fsp_run *run, const fsp_photo *photos, size_t count,
                                          const fsp_load_options *options, bool one_face,
                                          fsp_data *table);
