/* Reads the XML that opencv_traincascade writes for Haar features. A stage lists trees; a tree
 * lists its nodes as "left right feature threshold", where a side above 0 is a node and any other
 * is minus the number of a leaf. The features follow, as rectangles "x y width height weight". */
#include "face/detect/cascade/xml.h"

#include "base/text.h"

#include <errno.h>
#include <expat.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A window whose sum equals a stage's threshold passes, however the sum was rounded. */
#define THRESHOLD_SLACK 1e-5

enum { TEXT_LIMIT = 2048, NUMBER_LIMIT = 4 * WINDOW_TREE_NODES, CHUNK = 1 << 16 };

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

fsp_status cascade_read_xml(fsp_run *run, const char *path, cascade *model, cascade_source *source)
{
    reader *in;
    TRY_SCRATCH_ZEROS(run, in, 1);
    in->threshold = NAN;
    in->model = model;
    TRY_SCRATCH(run, in->nodes, CASCADE_NODE_LIMIT);
    TRY_SCRATCH(run, in->features, CASCADE_NODE_LIMIT);
    FSP_TRY(parse_file(run, path, in));
    if (!model->stage_count || !model->width || !model->height)
        return run_fail(run, FSP_ERROR_DATA, "not a Haar cascade in opencv_traincascade's format");
    *source = (cascade_source){in->nodes, in->features, in->node_count, in->feature_count};
    return FSP_OK;
}
