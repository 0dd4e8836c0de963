/* What the charts share: axes and marks. */
#pragma once

#include "report/chart.h"

enum { MOST_TICKS = 16 };
#define CHARACTER_WIDTH 7.4

/* Takes values to positions in a figure. */
typedef struct scale {
    chart_axis axis;
    double low, high; /* logarithms on a log scale */
    double start, end;
    double ticks[MOST_TICKS];
    size_t tick_count;
    int digits; /* that tell the ticks apart */
} scale;

/* Begin, include every value, then place. */
scale scale_begin(chart_axis axis);
void scale_include(scale *range, double value, double spread);
void scale_place(scale *range, double start, double end);
double scale_at(const scale *range, double value);

/* Grid lines, ticks and title. */
void draw_x_axis(page *out, const scale *x, double top, double bottom);
void draw_y_axis(page *out, const scale *y, double left, double right);
void draw_y_title(page *out, const char *title, double middle);

const char *chart_colour(size_t series);
void draw_mark(page *out, size_t series, double x, double y, double radius);
