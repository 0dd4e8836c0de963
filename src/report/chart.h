/* Each chart writes one captioned figure. Values that are not finite are left out. */
#pragma once

#include "report/page.h"

typedef struct chart_axis {
    const char *title;
    double most; /* unless 0, intervals are cut off at 0 and at this */
    bool log;    /* for positive values */
    bool whole;  /* ticks at whole numbers only */
    bool zero;   /* reaches to 0 */
    bool full;   /* runs from 0 to `most` */
} chart_axis;

typedef struct chart {
    const char *caption;
    chart_axis x, y;
} chart;

typedef struct chart_series {
    const char *name; /* in the legend, unless NULL */
    size_t count;
    const double *x, *y;
    const double *spread; /* optional: half the width of an interval about y */
    bool marked;          /* a curve shows its points */
} chart_series;

/* Series differ in colour, and past this many in the shape of their marks alone. */
enum { CHART_COLOURS = 8 };

/* x ascends. */
void chart_lines(page *out, const chart *how, const chart_series *series, size_t count);
/* A dashed line to judge curves by. */
typedef struct chart_guide {
    double x0, y0, x1, y1;
} chart_guide;

/* A square chart with every point of the series. */
void chart_curves(page *out, const chart *how, chart_guide guide, const chart_series *series,
                  size_t count);
/* Of many points, an even sample is drawn. */
void chart_scatter(page *out, const chart *how, const chart_series *series, size_t count);
/* Of each series' x, as shares of that series, overlaid. */
void chart_histogram(page *out, const chart *how, const chart_series *series, size_t count);

/* A named row, whose value lies along the x axis. */
typedef struct chart_row {
    const char *name;
    double value, spread;
    size_t colour;
} chart_row;

void chart_bars(page *out, const chart *how, const chart_row *rows, size_t count);
void chart_intervals(page *out, const chart *how, const chart_row *rows, size_t count);

typedef struct chart_cell {
    size_t row, column;
    double value; /* from 0 to 1 */
    size_t count; /* written in the cell, where there is room */
} chart_cell;

/* A square map whose rows and columns have the same names. Unlisted cells are white. */
void chart_heat_map(page *out, const chart *how, const char *const *names, size_t side,
                    const chart_cell *cells, size_t count);
