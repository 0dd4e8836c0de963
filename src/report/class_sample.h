/* Few enough classes to tell apart by colour, and few enough rows to draw. */
#pragma once

#include "data/data.h"
#include "report/chart.h"

typedef struct class_sample {
    fsp_data data; /* class after class */
    size_t classes;
    chart_series series[CHART_COLOURS]; /* named and counted */
    const char *scope;                  /* a sentence for the caption, if anything is left out */
} class_sample;

/* Evenly spaced rows of the `most` largest classes, in scratch. Unlabelled data is one class. */
FSP_MUST_USE fsp_status sample_classes(fsp_run *run, const fsp_data *data, size_t most,
                                       class_sample *sample);
/* Gives the series two columns of `values`, which has the sample's rows. */
FSP_MUST_USE fsp_status sample_columns(fsp_run *run, const fsp_data *values, size_t x, size_t y,
                                       class_sample *sample);
