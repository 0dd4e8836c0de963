/* A stage declares each parameter once, in a table that drives parsing, help, search and saving. */
#pragma once

#include "base/text.h"

#include <math.h>

typedef enum param_type {
    PARAM_COUNT,  /* size_t */
    PARAM_REAL,   /* double */
    PARAM_FLAG,   /* bool */
    PARAM_CHOICE, /* an enum: the index into `choices` */
} param_type;

typedef struct param {
    const char *name;
    size_t offset;
    /* As the user would write it. Without one the parameter is optional and 0 stands for absent,
     * so its bounds must exclude 0. */
    const char *default_text;
    double min, max;            /* a max of 0 means none */
    const char *const *choices; /* ends with NULL */
    const char *help;
    param_type type;
    bool above_min; /* min itself is not allowed */
    /* The exclusive parameters of a stage are ways to say one thing. At most one may be given,
     * and then the others are 0 whatever their defaults. */
    bool exclusive;
} param;

typedef struct param_table {
    size_t size;          /* of the struct that holds the values */
    const param *entries; /* ends with a zeroed entry */
} param_table;

/* Starts an entry: {PARAM(knn_params, k, PARAM_COUNT), .default_text = "1", ...} */
#define PARAM(holder, member, kind)                                                                \
    .name = #member, .type = (kind), .offset = offsetof(holder, member)

enum { MOST_PARAMS = 16 };

size_t params_count(const param_table *table);

/* Fills `values` from one text per entry, NULL where the user gave none. */
FSP_MUST_USE fsp_status params_read(fsp_run *run, const param_table *table,
                                    const char *const *texts, void *values);
/* Parses and checks one value into its place in `values`. */
FSP_MUST_USE fsp_status param_read(fsp_run *run, const param *entry, const char *text,
                                   void *values);
/* Any type's value as a number. */
double param_number(const param *entry, const void *values);
/* Appends "key=value, key=value" for every parameter that is not absent. */
FSP_MUST_USE fsp_status params_write(fsp_run *run, const param_table *table, const void *values,
                                     text_builder *text);
