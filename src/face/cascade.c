/* Reads the XML that opencv_traincascade writes for Haar features. A stage lists trees; a tree
 * lists its nodes as "left right feature threshold", where a side above 0 is a node and any other
 * is minus the number of a leaf. The features follow, as rectangles "x y width height weight". */
#include "face/cascade.h"

#include "base/text.h"

#include <errno.h>
#include <expat.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASCADE_FOLDER "/usr/share/opencv4/haarcascades"
/* A window whose sum equals a stage's threshold passes, however the sum was rounded. */
#define THRESHOLD_SLACK 1e-5

enum { TEXT_LIMIT = 2048, NUMBER_LIMIT = 4 * WINDOW_TREE_NODES, CHUNK = 1 << 16 };

typedef struct rectangle {
    int x, y, width, height;
    float weight;
} rectangle;

typedef struct feature {
    rectangle parts[WINDOW_RECTANGLES];
    size_t count;
    bool tilted;
} feature;

typedef struct tree_node {
    int sides[2], feature;
    uint8_t place;
    float threshold, leaves[2];
} tree_node;

typedef struct reader {
    XML_Parser parser;
    const char *problem;
    cascade *model;
    tree_node *nodes;
    feature *features;
    /* Nodes from `finished` on await their leaves, and those from `staged` on their stage's end. */
    size_t node_count, finished, staged, feature_count;
    bool haar, in_feature;
    double threshold;
    size_t length, count;
    char text[TEXT_LIMIT];
    double numbers[NUMBER_LIMIT];
} reader;

/* Here and below, a function that returns text returns a problem, or NULL if there is none. */
static const char *read_numbers(reader *in, size_t fewest, size_t most)
{
    const char *next = in->text, *end;
    for (in->count = 0; *(next += strspn(next, " \t\r\n")); next = end) {
        double number = real_parse(next, &end);
        if (end == next || !(fabs(number) < 1e9))
            return "a malformed number";
        if (in->count == most)
            return "too many numbers";
        in->numbers[in->count++] = number;
    }
    return in->count < fewest ? "too few numbers" : NULL;
}

static const char *take_side(const reader *in, size_t *side)
{
    if (in->numbers[0] < 3 || in->numbers[0] > CASCADE_WINDOW_LIMIT)
        return "a window's side outside 3 to 64 pixels";
    *side = (size_t)in->numbers[0];
    return NULL;
}

static const char *take_width(reader *in)
{
    return take_side(in, &in->model->width);
}

static const char *take_height(reader *in)
{
    return take_side(in, &in->model->height);
}

static const char *take_threshold(reader *in)
{
    in->threshold = in->numbers[0];
    return NULL;
}

static const char *take_nodes(reader *in)
{
    if (in->count % 4 || in->finished != in->node_count)
        return "an incomplete tree";
    if (in->node_count + in->count / 4 > CASCADE_NODE_LIMIT)
        return "more than 32768 nodes";
    for (size_t place = 0; place < in->count / 4; place++) {
        const double *n = in->numbers + 4 * place;
        in->nodes[in->node_count++] = (tree_node){.sides = {(int)n[0], (int)n[1]},
                                                  .feature = (int)n[2],
                                                  .threshold = (float)n[3],
                                                  .place = (uint8_t)place};
    }
    return NULL;
}

static const char *take_leaves(reader *in)
{
    int size = (int)(in->node_count - in->finished);
    for (; in->finished < in->node_count; in->finished++) {
        tree_node *node = &in->nodes[in->finished];
        for (size_t s = 0; s < 2; s++) {
            int side = node->sides[s];
            if (side > 0 ? side <= node->place || side >= size : -side >= (int)in->count)
                return "a branch that leads to no later node or leaf";
            node->leaves[s] = side > 0 ? 0 : (float)in->numbers[-side];
        }
    }
    return NULL;
}

static const char *take_stage(reader *in)
{
    if (in->finished != in->node_count || in->staged == in->node_count || isnan(in->threshold))
        return "an incomplete stage";
    if (in->model->stage_count == CASCADE_STAGE_LIMIT)
        return "more than 256 stages";
    in->model->stages[in->model->stage_count++] = (cascade_stage){
        in->staged, in->node_count - in->staged, (float)(in->threshold - THRESHOLD_SLACK)};
    in->staged = in->node_count;
    in->threshold = NAN;
    return NULL;
}

static const char *take_rectangle(reader *in)
{
    feature *last = &in->features[in->feature_count - 1];
    if (last->count == WINDOW_RECTANGLES)
        return "a feature of more than 3 rectangles";
    const double *n = in->numbers;
    last->parts[last->count++] =
        (rectangle){(int)n[0], (int)n[1], (int)n[2], (int)n[3], (float)n[4]};
    return NULL;
}

static const char *take_tilt(reader *in)
{
    if (!in->feature_count)
        return "a tilt without a feature";
    in->features[in->feature_count - 1].tilted = in->numbers[0] != 0;
    return NULL;
}

static const char *take_element(reader *in, const char *name)
{
    static const struct {
        const char *name;
        size_t fewest, most; /* numbers */
        const char *(*take)(reader *);
    } elements[] = {{"_", 5, 5, take_rectangle},
                    {"internalNodes", 4, NUMBER_LIMIT, take_nodes},
                    {"leafValues", 2, WINDOW_TREE_NODES + 1, take_leaves},
                    {"tilted", 1, 1, take_tilt},
                    {"stageThreshold", 1, 1, take_threshold},
                    {"weakClassifiers", 0, 0, take_stage},
                    {"width", 1, 1, take_width},
                    {"height", 1, 1, take_height}};
    if (strcmp(name, "rects") == 0)
        in->in_feature = false;
    if (strcmp(name, "featureType") == 0)
        in->haar = strstr(in->text, "HAAR");
    if (!in->haar || (strcmp(name, "_") == 0 && !in->in_feature))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (strcmp(name, elements[i].name) == 0) {
            const char *problem = read_numbers(in, elements[i].fewest, elements[i].most);
            return problem ? problem : elements[i].take(in);
        }
    return NULL;
}

static void stop_at(reader *in, const char *problem)
{
    if (problem && !in->problem) {
        in->problem = problem;
        XML_StopParser(in->parser, XML_FALSE);
    }
}

static void on_start(void *user, const char *name, __attribute__((unused)) const char **attributes)
{
    reader *in = user;
    in->length = 0;
    if (strcmp(name, "rects") != 0)
        return;
    if (in->feature_count == CASCADE_NODE_LIMIT) {
        stop_at(in, "more than 32768 features");
        return;
    }
    in->features[in->feature_count++] = (feature){0};
    in->in_feature = true;
}

static void on_text(void *user, const char *text, int length)
{
    reader *in = user;
    if (in->length + (size_t)length >= TEXT_LIMIT) {
        stop_at(in, "an overlong element");
        return;
    }
    memcpy(in->text + in->length, text, (size_t)length);
    in->length += (size_t)length;
}

static void on_end(void *user, const char *name)
{
    reader *in = user;
    in->text[in->length] = '\0';
    stop_at(in, take_element(in, name));
    in->length = 0;
}

static void free_parser(void *parser)
{
    XML_ParserFree(parser);
}

static void close_file(void *file)
{
    fclose(file);
}

static fsp_status parse_file(fsp_run *run, const char *path, reader *in)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return run_fail(run, FSP_ERROR_FILE,
                        "%s; install the package opencv-data, or set FACESPACE_CASCADES to a "
                        "folder of OpenCV's Haar cascades",
                        strerror(errno));
    FSP_TRY(arena_adopt(run, &run->scratch, file, close_file));
    in->parser = XML_ParserCreate(NULL);
    FSP_TRY(arena_adopt(run, &run->scratch, in->parser, free_parser));
    XML_SetUserData(in->parser, in);
    XML_SetElementHandler(in->parser, on_start, on_end);
    XML_SetCharacterDataHandler(in->parser, on_text);
    char *chunk;
    TRY_SCRATCH(run, chunk, CHUNK);
    while (!feof(file)) {
        size_t size = fread(chunk, 1, CHUNK, file);
        if (ferror(file))
            return run_fail(run, FSP_ERROR_FILE, "%s", strerror(errno));
        if (XML_Parse(in->parser, chunk, (int)size, feof(file)) != XML_STATUS_OK)
            return run_fail(
                run, FSP_ERROR_DATA, "line %lu: %s", XML_GetCurrentLineNumber(in->parser),
                in->problem ? in->problem : XML_ErrorString(XML_GetErrorCode(in->parser)));
    }
    return FSP_OK;
}

/* A tilted rectangle hangs from (x, y), its width running down to the right and its height down to
 * the left. Returns whether it lies in the window. */
static bool find_corners(const cascade *model, rectangle r, bool tilted, size_t spacing,
                         window_corners *corners)
{
    for (int c = 0; c < 4; c++) {
        int64_t along = c & 1 ? r.width : 0, down = c & 2 ? r.height : 0;
        int64_t x = r.x + along - (tilted ? down : 0), y = r.y + down + (tilted ? along : 0);
        if (x < 0 || y < 0 || x > (int64_t)model->width || y > (int64_t)model->height)
            return false;
        corners->at[c] =
            (int32_t)tile_index((size_t)x, (size_t)y, spacing) + (tilted ? TILE_PLANE : 0);
    }
    return true;
}

static fsp_status lay_out(fsp_run *run, arena *owner, const reader *in, size_t spacing)
{
    cascade *model = in->model;
    rectangle inside = {1, 1, (int)model->width - 2, (int)model->height - 2, 1};
    find_corners(model, inside, false, spacing, &model->inside[spacing - 1]);
    TRY_ZEROS(run, owner, model->nodes[spacing - 1], in->node_count);
    for (size_t n = 0; n < in->node_count; n++) {
        const tree_node *source = &in->nodes[n];
        if ((size_t)source->feature >= in->feature_count)
            return run_fail(run, FSP_ERROR_DATA, "feature %d is missing", source->feature);
        const feature *shape = &in->features[source->feature];
        window_node *node = &model->nodes[spacing - 1][n];
        node->threshold = source->threshold;
        node->place = source->place;
        for (size_t s = 0; s < 2; s++) {
            node->next[s] = source->sides[s] > 0 ? (uint8_t)source->sides[s] : 0;
            node->leaves[s] = source->leaves[s];
        }
        for (size_t r = 0; r < shape->count; r++) {
            node->weights[r] = shape->parts[r].weight;
            if (!find_corners(model, shape->parts[r], shape->tilted, spacing, &node->corners[r]))
                return run_fail(run, FSP_ERROR_DATA, "feature %d leaves the window",
                                source->feature);
        }
        model->tilted |= shape->tilted;
    }
    return FSP_OK;
}

static fsp_status read_cascade(fsp_run *run, arena *owner, const char *path, const cascade **result)
{
    reader *in;
    TRY_SCRATCH_ZEROS(run, in, 1);
    in->threshold = NAN;
    TRY_ZEROS(run, owner, in->model, 1);
    TRY_SCRATCH(run, in->nodes, CASCADE_NODE_LIMIT);
    TRY_SCRATCH(run, in->features, CASCADE_NODE_LIMIT);
    FSP_TRY(parse_file(run, path, in));
    if (!in->model->stage_count || !in->model->width || !in->model->height)
        return run_fail(run, FSP_ERROR_DATA, "not a Haar cascade in opencv_traincascade's format");
    for (size_t spacing = 1; spacing <= TILE_SPACINGS; spacing++)
        FSP_TRY(lay_out(run, owner, in, spacing));
    *result = in->model;
    return FSP_OK;
}

fsp_status cascade_load(fsp_run *run, arena *owner, const char *name_or_path,
                        const cascade **result)
{
    const char *path = name_or_path, *folder = getenv("FACESPACE_CASCADES");
    if (!strchr(path, '/'))
        TRY_POINTER(path, text_format(run, &run->scratch, "%s/%s",
                                      folder && *folder ? folder : CASCADE_FOLDER, name_or_path));
    return run_locate(run, read_cascade(run, owner, path, result), path);
}
