/* Charts with a name for each row. */
#include "report/chart_scale.h"

#include <math.h>
#include <string.h>

enum { TOP = 6, ROW_HEIGHT = 22, AXIS_HEIGHT = 44, MOST_NAME = 64, SHORT_NAME = 20 };

static double row_middle(size_t row)
{
    return TOP + ROW_HEIGHT * (row + 0.5);
}

static scale open_rows(page *out, chart_axis axis, const chart_row *rows, size_t count)
{
    scale x = scale_begin(axis);
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        scale_include(&x, rows[i].value, rows[i].spread);
        longest = max_size(longest, min_size(strlen(rows[i].name), MOST_NAME));
    }
    double width = longest > SHORT_NAME ? FIGURE_WIDE : FIGURE_HALF;
    double bottom = TOP + ROW_HEIGHT * count;
    scale_place(&x, 20 + CHARACTER_WIDTH * longest, width - 16);
    page_figure(out, width, bottom + AXIS_HEIGHT);
    draw_x_axis(out, &x, TOP, bottom);
    for (size_t i = 0; i < count; i++)
        page_label(out, x.start - 8, row_middle(i) + 4, "end", MOST_NAME, rows[i].name);
    return x;
}

void chart_bars(page *out, const chart *how, const chart_row *rows, size_t count)
{
    scale x = open_rows(
        out,
        (chart_axis){.title = how->x.title, .zero = true, .most = how->x.most, .full = how->x.full},
        rows, count);
    for (size_t i = 0; i < count; i++)
        if (isfinite(rows[i].value))
            page_markup(out, "<path d='M%.1f %.1fH%.1f' stroke-width='14' stroke='%s'/>\n",
                        scale_at(&x, 0), row_middle(i), scale_at(&x, rows[i].value),
                        chart_colour(rows[i].colour));
    page_figure_end(out, "%s", how->caption);
}

void chart_intervals(page *out, const chart *how, const chart_row *rows, size_t count)
{
    scale x = open_rows(out, how->x, rows, count);
    for (size_t i = 0; i < count; i++) {
        const chart_row *row = &rows[i];
        if (isfinite(row->value + row->spread))
            page_markup(out, "<path d='M%.1f %.1fv8m0-4H%.1fm0-4v8' fill='none' stroke='%s'/>\n",
                        scale_at(&x, row->value - row->spread), row_middle(i) - 4,
                        scale_at(&x, row->value + row->spread), chart_colour(row->colour));
        if (isfinite(row->value))
            draw_mark(out, row->colour, scale_at(&x, row->value), row_middle(i), 4);
    }
    page_figure_end(out, "%s", how->caption);
}

static void draw_cell(page *out, const chart_cell *cell, double corner, double size)
{
    double x = corner + size * cell->column, y = corner + size * cell->row;
    /* The root keeps rare mistakes visible. */
    double depth = 0.1 + 0.9 * sqrt(cell->value);
    page_markup(out,
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s' opacity='%.2f'/>", x,
                y, size, size, chart_colour(cell->row != cell->column), depth);
    if (snprintf(NULL, 0, "%zu", cell->count) * 5.6 < size)
        page_markup(out,
                    "<text x='%.1f' y='%.1f' font-size='10' text-anchor='middle' fill='%s'>"
                    "%zu</text>\n",
                    x + size / 2, y + size / 2 + 3.5, depth > 0.7 ? "#fff" : "#222", cell->count);
}

void chart_heat_map(page *out, const chart *how, const char *const *names, size_t side,
                    const chart_cell *cells, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < side; i++)
        longest = max_size(longest, min_size(strlen(names[i]), SHORT_NAME));
    double corner = 32 + CHARACTER_WIDTH * longest, size = fmin(48, 680.0 / side);
    double span = size * side, middle = corner + span / 2;
    page_figure(out, corner + span + 8, corner + span + 8);
    page_label(out, middle, 12, "middle", MOST_NAME, how->x.title);
    draw_y_title(out, how->y.title, middle);
    for (size_t i = 0; i < side; i++) {
        double at = corner + size * (i + 0.5) + 4;
        page_label(out, corner - 6, at, "end", SHORT_NAME, names[i]);
        if (CHARACTER_WIDTH * longest < size) {
            page_label(out, at - 4, corner - 8, "middle", SHORT_NAME, names[i]);
            continue;
        }
        page_markup(out, "<g transform='rotate(-90)'>");
        page_label(out, 6 - corner, at, "start", SHORT_NAME, names[i]);
        page_markup(out, "</g>");
    }
    for (size_t i = 0; i <= side; i++)
        page_markup(out, "<path d='M%.1f %.1fh%.1fM%.1f %.1fv%.1f' stroke='#eee'/>", corner,
                    corner + size * i, span, corner + size * i, corner, span);
    for (size_t i = 0; i < count; i++)
        draw_cell(out, &cells[i], corner, size);
    page_figure_end(out, "%s", how->caption);
}
