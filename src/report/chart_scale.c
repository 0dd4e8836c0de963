#include "report/chart_scale.h"

#include <math.h>

scale scale_begin(chart_axis axis)
{
    if (axis.full)
        return (scale){.axis = axis, .low = 0, .high = axis.most};
    return (scale){
        .axis = axis, .low = axis.zero ? 0 : INFINITY, .high = axis.zero ? 0 : -INFINITY};
}

static double bounded(const scale *range, double value)
{
    double most = range->axis.most;
    return most == 0 ? value : value < 0 ? 0 : value > most ? most : value;
}

void scale_include(scale *range, double value, double spread)
{
    value = range->axis.log ? log10(value) : value;
    if (!isfinite(value))
        return;
    range->low = fmin(range->low, fmin(value, bounded(range, value - spread)));
    range->high = fmax(range->high, fmax(value, bounded(range, value + spread)));
}

/* Multiples of 1, 2 or 5 times a power of ten, at most `most` steps apart in all. */
static void even_ticks(scale *range, double low, double high, double most, bool whole)
{
    double least = (high - low) / most, power = pow(10, floor(log10(least)));
    double step = power * (least > 5 * power ? 10 : least > 2 * power ? 5 : least > power ? 2 : 1);
    step = whole ? fmax(step, 1) : step;
    double first = ceil(low / step - 1e-9);
    size_t count = 0;
    for (; count < MOST_TICKS && (first + count) * step <= high + 1e-9 * step; count++)
        range->ticks[count] = (first + count) * step;
    range->tick_count = count;
    range->digits = (int)fmin(fmax(2 + log10(fmax(fabs(low), fabs(high)) / step), 6), 15);
}

static void log_ticks(scale *range)
{
    static const double multiples[] = {1, 2, 5};
    range->digits = 6;
    if (range->high - range->low > 3) {
        even_ticks(range, range->low, range->high, 8, true);
        for (size_t i = 0; i < range->tick_count; i++)
            range->ticks[i] = pow(10, range->ticks[i]);
        return;
    }
    for (int power = (int)floor(range->low); power <= range->high; power++)
        for (size_t i = 0; i < COUNT_OF(multiples); i++) {
            double tick = multiples[i] * pow(10, power);
            if (log10(tick) >= range->low && log10(tick) <= range->high)
                range->ticks[range->tick_count++] = tick;
        }
}

void scale_place(scale *range, double start, double end)
{
    if (range->low > range->high)
        range->low = range->high = 0;
    double width = range->high - range->low;
    double margin = width > 0 ? 0.04 * width : fmax(0.5, 0.01 * fabs(range->low));
    range->low -= (range->axis.zero || range->axis.full) && range->low == 0 ? 0 : margin;
    range->high += margin;
    range->start = start;
    range->end = end;
    if (range->axis.log)
        log_ticks(range);
    else
        even_ticks(range, range->low, range->high, 8, range->axis.whole);
}

double scale_at(const scale *range, double value)
{
    value = range->axis.log ? log10(value) : bounded(range, value);
    return range->start +
           (value - range->low) / (range->high - range->low) * (range->end - range->start);
}

static const char *grid_colour(double tick)
{
    return tick == 0 ? "#888" : "#e6e6e6";
}

void draw_x_axis(page *out, const scale *x, double top, double bottom)
{
    for (size_t i = 0; i < x->tick_count; i++) {
        double at = scale_at(x, x->ticks[i]);
        page_markup(out,
                    "<path d='M%.1f %.1fV%.1f' stroke='%s'/>"
                    "<text x='%.1f' y='%.1f' text-anchor='middle' fill='#555'>%.*g</text>\n",
                    at, top, bottom + 4, grid_colour(x->ticks[i]), at, bottom + 17, x->digits,
                    x->ticks[i]);
    }
    page_markup(out, "<path d='M%.1f %.1fH%.1f' stroke='#888'/>", x->start, bottom, x->end);
    if (x->axis.title)
        page_label(out, (x->start + x->end) / 2, bottom + 36, "middle", 56, x->axis.title);
}

void draw_y_title(page *out, const char *title, double middle)
{
    page_markup(out, "<g transform='rotate(-90)'>");
    page_label(out, -middle, 12, "middle", 40, title ? title : "");
    page_markup(out, "</g>");
}

void draw_y_axis(page *out, const scale *y, double left, double right)
{
    for (size_t i = 0; i < y->tick_count; i++) {
        double at = scale_at(y, y->ticks[i]);
        page_markup(out,
                    "<path d='M%.1f %.1fH%.1f' stroke='%s'/>"
                    "<text x='%.1f' y='%.1f' text-anchor='end' fill='#555'>%.*g</text>\n",
                    left - 4, at, right, grid_colour(y->ticks[i]), left - 7, at + 4, y->digits,
                    y->ticks[i]);
    }
    draw_y_title(out, y->axis.title, (y->start + y->end) / 2);
}

/* Okabe and Ito's colours, which stay distinct under colour blindness; grey stands for yellow. */
const char *chart_colour(size_t series)
{
    static const char *const colours[CHART_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                       "#e69f00", "#56b4e9", "#222222", "#999999"};
    return colours[series % CHART_COLOURS];
}

void draw_mark(page *out, size_t series, double x, double y, double radius)
{
    size_t shape = series / CHART_COLOURS % 4;
    double r = 1.25 * radius, tip = shape == 2 ? r : -r;
    if (shape == 0)
        page_markup(out, "<circle cx='%.1f' cy='%.1f' r='%g'", x, y, radius);
    else if (shape == 1)
        page_markup(out, "<path d='M%.1f %.1fl%g %g %g %g %g %gz'", x - r, y, r, -r, r, r, -r, r);
    else
        page_markup(out, "<path d='M%.1f %.1fl%g %gh%gz'", x, y - tip, r, 2 * tip, -2 * r);
    page_markup(out, " fill='%s'/>", chart_colour(series));
}
