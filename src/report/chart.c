/* Charts with two numeric axes. */
#include "report/chart_scale.h"

#include <math.h>
#include <string.h>

enum { LEFT = 62, RIGHT = FIGURE_HALF - 14, TOP = 10, BOTTOM = 250, LEGEND_GAP = 58 };
enum { LINE_HEIGHT = 17, MOST_NAMED = 12, MOST_NAME = 52 };
enum { MOST_POINTS = 2000, MOST_MARKED = 40, MOST_BINS = 32 };

/* Returns the figure's height. Draws only with a page. */
static double flow_legend(page *out, double bottom, const chart_series *series, size_t count)
{
    double x = LEFT, y = bottom + LEGEND_GAP;
    if (count == 0 || count > MOST_NAMED || !series->name)
        return y - 14;
    for (size_t i = 0; i < count; i++) {
        const char *name = series[i].name ? series[i].name : "";
        double width = 28 + CHARACTER_WIDTH * min_size(strlen(name), MOST_NAME);
        if (x > LEFT && x + width > FIGURE_HALF) {
            x = LEFT;
            y += LINE_HEIGHT;
        }
        if (out) {
            draw_mark(out, i, x + 4, y - 4, 4);
            page_label(out, x + 13, y, "start", MOST_NAME, name);
        }
        x += width;
    }
    return y + 8;
}

static void open_plot(page *out, scale *x, scale *y, double bottom, const chart_series *series,
                      size_t count)
{
    scale_place(x, LEFT, RIGHT);
    scale_place(y, bottom, TOP);
    page_figure(out, FIGURE_HALF, flow_legend(NULL, bottom, series, count));
    draw_y_axis(out, y, LEFT, RIGHT);
    draw_x_axis(out, x, TOP, bottom);
    flow_legend(out, bottom, series, count);
}

typedef struct plot {
    scale x, y;
    size_t stride; /* between the points that are drawn */
} plot;

static plot open_points(page *out, const chart *how, const chart_series *series, size_t count)
{
    plot area = {scale_begin(how->x), scale_begin(how->y), 1};
    size_t points = 0;
    for (const chart_series *one = series; one < series + count; one++)
        for (size_t i = 0; i < one->count; i++, points++) {
            scale_include(&area.x, one->x[i], 0);
            scale_include(&area.y, one->y[i], one->spread ? one->spread[i] : 0);
        }
    area.stride += points / MOST_POINTS;
    open_plot(out, &area.x, &area.y, BOTTOM, series, count);
    return area;
}

static void draw_marks(page *out, const plot *area, const chart_series *one, size_t index)
{
    for (size_t i = 0; i < one->count; i += area->stride) {
        double x = scale_at(&area->x, one->x[i]), y = scale_at(&area->y, one->y[i]);
        if (isfinite(x + y))
            draw_mark(out, index, x, y, 3);
    }
}

/* The points of the line (side 0), or of its band's upper (1) or, backwards, lower (-1) edge. */
static void trace(page *out, const plot *area, const chart_series *one, int side)
{
    for (size_t n = 0; n < one->count; n += area->stride) {
        size_t i = side < 0 ? one->count - 1 - n : n;
        double x = scale_at(&area->x, one->x[i]);
        double y = scale_at(&area->y, one->y[i] + (side ? side * one->spread[i] : 0));
        if (isfinite(x + y))
            page_markup(out, "%.1f,%.1f ", x, y);
    }
}

static void draw_line(page *out, const plot *area, const chart_series *one, size_t index)
{
    page_markup(
        out,
        "<polyline fill='none' stroke-width='1.8' stroke-linejoin='round' stroke='%s' points='",
        chart_colour(index));
    trace(out, area, one, 0);
    page_markup(out, "'/>\n");
}

void chart_lines(page *out, const chart *how, const chart_series *series, size_t count)
{
    plot area = open_points(out, how, series, count);
    for (size_t s = 0; s < count; s++) {
        if (series[s].spread) {
            page_markup(out, "<polygon fill='%s' opacity='.14' points='", chart_colour(s));
            trace(out, &area, &series[s], 1);
            trace(out, &area, &series[s], -1);
            page_markup(out, "'/>\n");
        }
        draw_line(out, &area, &series[s], s);
        if (series[s].count <= MOST_MARKED)
            draw_marks(out, &area, &series[s], s);
    }
    page_figure_end(out, "%s", how->caption);
}

void chart_curves(page *out, const chart *how, chart_guide guide, const chart_series *series,
                  size_t count)
{
    plot area = {scale_begin(how->x), scale_begin(how->y), 1};
    open_plot(out, &area.x, &area.y, TOP + RIGHT - LEFT, series, count);
    if (isfinite(guide.y0 + guide.y1))
        page_markup(out, "<path d='M%.1f %.1fL%.1f %.1f' stroke='#777' stroke-dasharray='5 4'/>\n",
                    scale_at(&area.x, guide.x0), scale_at(&area.y, guide.y0),
                    scale_at(&area.x, guide.x1), scale_at(&area.y, guide.y1));
    for (size_t s = count; s-- > 0;) { /* the first lies on top */
        draw_line(out, &area, &series[s], s);
        if (series[s].marked)
            draw_marks(out, &area, &series[s], s);
    }
    page_figure_end(out, "%s", how->caption);
}

void chart_scatter(page *out, const chart *how, const chart_series *series, size_t count)
{
    plot area = open_points(out, how, series, count);
    page_markup(out, "<g fill-opacity='.75'>");
    for (size_t s = 0; s < count; s++)
        draw_marks(out, &area, &series[s], s);
    page_markup(out, "</g>");
    page_figure_end(out, "%s", how->caption);
}

typedef struct binning {
    double low, width;
    size_t count;
} binning;

static void fill_bins(binning bins, const chart_series *one, double shares[MOST_BINS])
{
    memset(shares, 0, MOST_BINS * sizeof *shares);
    for (size_t i = 0; i < one->count; i++) {
        double bin = (one->x[i] - bins.low) / bins.width;
        if (isfinite(bin))
            shares[min_size((size_t)bin, bins.count - 1)] += 1.0 / one->count;
    }
}

void chart_histogram(page *out, const chart *how, const chart_series *series, size_t count)
{
    scale x = scale_begin((chart_axis){.title = how->x.title, .whole = how->x.whole});
    scale y = scale_begin((chart_axis){.title = how->y.title, .zero = true});
    size_t largest = 0;
    for (size_t s = 0; s < count; s++) {
        largest = max_size(largest, series[s].count);
        for (size_t i = 0; i < series[s].count; i++)
            scale_include(&x, series[s].x[i], 0);
    }
    binning bins = {.low = x.low, .count = min_size(6 + (size_t)sqrt(largest), MOST_BINS)};
    bins.width = (x.high > x.low ? x.high - x.low : 1) / bins.count;
    scale_include(&x, bins.low + bins.count * bins.width, 0);
    double shares[MOST_BINS];
    for (size_t s = 0; s < count; s++) {
        fill_bins(bins, &series[s], shares);
        for (size_t b = 0; b < bins.count; b++)
            scale_include(&y, shares[b], 0);
    }

    open_plot(out, &x, &y, BOTTOM, series, count);
    for (size_t s = 0; s < count && isfinite(bins.low); s++) {
        fill_bins(bins, &series[s], shares);
        page_markup(out, "<path fill='%s' fill-opacity='.25' stroke='%s' d='M%.1f %d",
                    chart_colour(s), chart_colour(s), scale_at(&x, bins.low), BOTTOM);
        for (size_t b = 0; b < bins.count; b++)
            page_markup(out, "V%.1fH%.1f", scale_at(&y, shares[b]),
                        scale_at(&x, bins.low + (b + 1) * bins.width));
        page_markup(out, "V%d'/>\n", BOTTOM);
    }
    page_figure_end(out, "%s", how->caption);
}
