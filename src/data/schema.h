/* The columns and classes that new rows must have to match some earlier data. */
#pragma once

#include "data/data.h"

typedef struct data_schema {
    data_form input;   /* its `categories` say which features are such, and their known levels */
    bool column_major; /* as in fsp_data */
    const char *const *feature_names; /* optional */
    size_t classes;                   /* 0 without labels */
    const char *const *class_names;
    bool missing; /* numbers may be missing; categories always may */
} data_schema;
