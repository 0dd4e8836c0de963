/* The integral image S(X, Y) sums the pixels with x < X and y < Y. The tilted one sums those with
 * y < Y and |x - X + 1| < Y - y (Lienhart and Maydt, 2002). With P(X) the sum of line Y - 1 up to
 * X, it is R - L, where R(X, Y) = R(X + 1, Y - 1) + P(X) and L(X, Y) = L(X - 1, Y - 1) + P(X - 1).
 *
 * A tile's windows go through the stages together, and the survivors close ranks after each. */
#include "face/detect/cascade/scan.h"

#include "kernels/kernels.h"

#include <string.h>

typedef struct tile {
    const scan_request *request;
    size_t left, top, width, height; /* the pixels that its windows cover */
    uint32_t *sums, *squares;
    float *norms;
    window_run *runs;
    size_t run_count;
} tile;

static const uint8_t *line_of(const tile *part, size_t y)
{
    const grey_image *image = &part->request->image;
    return image->pixels + (part->top + y) * image->size.width + part->left;
}

/* The entries of a line that runs of windows can read, in each of its `spacing` sections. */
static size_t section_length(const tile *part)
{
    return part->width / part->request->spacing + WINDOW_LANES;
}

static void clear_line(const tile *part, uint32_t *line)
{
    for (size_t x = 0; x < part->request->spacing; x++)
        memset(line + tile_index(x, 0, part->request->spacing), 0,
               section_length(part) * sizeof *line);
}

static void add_line(const tile *part, const uint32_t *restrict totals, uint32_t *restrict plane,
                     size_t y)
{
    const size_t length = section_length(part), spacing = part->request->spacing;
    for (size_t x = 0; x < spacing; x++) {
        const uint32_t *above = plane + tile_index(x, y, spacing);
        uint32_t *line = plane + tile_index(x, y + 1, spacing);
        for (size_t i = 0; i < length; i++)
            line[i] = above[i] + (spacing == 1 ? totals[i] : totals[2 * i + x]);
    }
}

static void integrate(const tile *part)
{
    uint32_t sums[TILE_STRIDE] = {0}, squares[TILE_STRIDE] = {0};
    clear_line(part, part->sums);
    clear_line(part, part->squares);
    for (size_t y = 0; y < part->height; y++) {
        const uint8_t *pixels = line_of(part, y);
        uint32_t sum = 0, square = 0;
        for (size_t x = 0; x < part->width; x++) {
            uint32_t pixel = pixels[x];
            sums[x + 1] = sum += pixel;
            squares[x + 1] = square += pixel * pixel;
        }
        add_line(part, sums, part->sums, y);
        add_line(part, squares, part->squares, y);
    }
}

static void integrate_tilted(const tile *part)
{
    /* R and L stay in place along their diagonals, so each line sees them shifted by one. */
    enum { DIAGONALS = TILE_STRIDE + TILE_PLANE / TILE_STRIDE };
    uint32_t rising[DIAGONALS] = {0}, falling[DIAGONALS] = {0};
    uint32_t *plane = part->sums + TILE_PLANE;
    const size_t width = part->width, spacing = part->request->spacing;
    clear_line(part, plane);
    for (size_t y = 0; y < part->height; y++) {
        const uint8_t *pixels = line_of(part, y);
        uint32_t *right = rising + y, *left = falling + part->height - y, sum = 0;
        right[width] = right[width - 1];
        clear_line(part, plane + tile_index(0, y + 1, spacing));
        plane[tile_index(0, y + 1, spacing)] = right[0];
        for (size_t x = 1; x <= width; x++) {
            left[x] += sum;
            right[x] += sum += pixels[x - 1];
            plane[spacing == 1 ? tile_index(x, y + 1, 1) : tile_index(x, y + 1, 2)] =
                right[x] - left[x];
        }
    }
}

static void list_windows(tile *part)
{
    const cascade *model = part->request->model;
    size_t spacing = part->request->spacing, columns = (part->width - model->width) / spacing + 1;
    part->run_count = 0;
    for (size_t y = 0; y + model->height <= part->height; y += spacing) {
        for (size_t x = 0; x < columns; x += WINDOW_LANES)
            part->runs[part->run_count++] = (window_run){
                (uint32_t)(y * TILE_STRIDE + x), (1U << min_size(columns - x, WINDOW_LANES)) - 1};
        /* A run that has moved right reads norms past the last that is measured. */
        memset(part->norms + y * TILE_STRIDE + columns, 0, WINDOW_LANES * sizeof *part->norms);
    }
}

/* Starts each run at a living window, and has it take over those of the next that it reaches. */
static void close_ranks(tile *part)
{
    size_t kept = 0;
    for (size_t i = 0; i < part->run_count; i++) {
        window_run next = part->runs[i];
        if (kept && next.first - part->runs[kept - 1].first < WINDOW_LANES) {
            window_run *last = &part->runs[kept - 1];
            uint32_t joined = next.alive << (next.first - last->first);
            last->alive |= joined & ((1U << WINDOW_LANES) - 1);
            next = (window_run){last->first + WINDOW_LANES, joined >> WINDOW_LANES};
        }
        if (next.alive) {
            uint32_t dead = (uint32_t)__builtin_ctz(next.alive);
            part->runs[kept++] = (window_run){next.first + dead, next.alive >> dead};
        }
    }
    part->run_count = kept;
}

static void run_stages(tile *part)
{
    const scan_request *request = part->request;
    const cascade *model = request->model;
    const haar_cascade_kernels *kernel = kernels()->haar_cascade;
    float area = (float)((model->width - 2) * (model->height - 2));
    kernel->normalise(part->sums, part->squares, model->inside[request->spacing - 1], area,
                      area * (float)request->least_deviation, part->runs, part->run_count,
                      part->norms);
    for (size_t s = 0; s < model->stage_count; s++) {
        const cascade_stage *stage = &model->stages[s];
        close_ranks(part);
        for (size_t i = 0; i < part->run_count; i += WINDOW_BATCH)
            kernel->apply_stage(part->sums, part->norms,
                                model->nodes[request->spacing - 1] + stage->first_node,
                                stage->nodes, stage->threshold, part->runs + i,
                                min_size(part->run_count - i, WINDOW_BATCH));
    }
}

static void report_survivors(const tile *part)
{
    const scan_request *request = part->request;
    for (size_t i = 0; i < part->run_count; i++)
        for (uint32_t alive = part->runs[i].alive; alive; alive &= alive - 1) {
            size_t index = part->runs[i].first + (size_t)__builtin_ctz(alive);
            request->found(request->user, part->left + index % TILE_STRIDE * request->spacing,
                           part->top + index / TILE_STRIDE);
        }
}

fsp_status cascade_scan(fsp_run *run, const scan_request *request)
{
    const cascade *model = request->model;
    const grey_image *image = &request->image;
    tile part = {.request = request};
    TRY_SCRATCH(run, part.sums, model->tilted ? 2 * TILE_PLANE : TILE_PLANE);
    TRY_SCRATCH(run, part.squares, TILE_PLANE);
    TRY_SCRATCH(run, part.norms, TILE_STRIDE * TILE_HEIGHT);
    TRY_SCRATCH(run, part.runs, TILE_WIDTH / WINDOW_LANES * TILE_HEIGHT);
    for (part.top = 0; part.top + model->height <= image->size.height; part.top += TILE_HEIGHT) {
        FSP_TRY(run_poll(run));
        for (part.left = 0; part.left + model->width <= image->size.width;
             part.left += TILE_WIDTH) {
            part.width = min_size(image->size.width - part.left, TILE_WIDTH + model->width - 1);
            part.height = min_size(image->size.height - part.top, TILE_HEIGHT + model->height - 1);
            integrate(&part);
            if (model->tilted)
                integrate_tilted(&part);
            list_windows(&part);
            run_stages(&part);
            report_survivors(&part);
        }
    }
    return FSP_OK;
}
