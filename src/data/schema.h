/* The columns and classes that new rows must have to match some earlier data. */
#pragma once

#include "data/data.h"

typedef struct data_schema {
    data_form input;
    bool column_major;                /* as in fsp_data */
    const char *const *feature_names; /* optional */
    size_t classes;                   /* 0 without labels */
    const char *const *class_names;
    bool missing; /* values may be missing */
} data_schema;
