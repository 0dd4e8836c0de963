/* A 7x7 convolution and max pooling lead to 14 residual blocks, a mean over the positions and a
 * product with a 256x128 matrix. Each convolution is followed by a scale and a shift per filter,
 * which we fold into it. The result is OpenVINO's own format, since that loads fastest: a graph in
 * XML, whose constants are ranges of one block of weights. */
#include "face/embed/dlib_resnet.h"

#include "base/text.h"

#include <string.h>

enum { CROP_SIDE = 150, BLOCKS = 14, DIMENSIONS = 128 };

/* ---- dlib's file ---- */

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

/* Moves past the name that begins a layer's record. */
static void seek_record(cursor *file, const char *name)
{
    size_t length = strlen(name);
    file->at =
        (const uint8_t *)memmem(file->at, (size_t)(file->end - file->at), name, length) + length;
}

/* A byte gives the number of those that follow, lowest first. None that we read is negative. */
static size_t read_integer(cursor *file)
{
    size_t length = *file->at++ & 15, value = 0;
    for (size_t i = 0; i < length; i++)
        value |= (size_t)*file->at++ << 8 * i;
    return value;
}

/* Floats, at any alignment. */
typedef struct stored_floats {
    const uint8_t *bytes;
    size_t count;
} stored_floats;

static stored_floats read_tensor(cursor *file)
{
    read_integer(file); /* its version */
    size_t count = 1;
    for (int axis = 0; axis < 4; axis++)
        count *= read_integer(file);
    stored_floats values = {file->at, count};
    file->at += count * sizeof(float);
    return values;
}

static float float_at(stored_floats values, size_t index)
{
    float value;
    memcpy(&value, values.bytes + index * sizeof value, sizeof value);
    return value;
}

/* ---- OpenVINO's graph ---- */

typedef struct graph {
    fsp_run *run;
    text_builder layers, edges;
    int layer_count;
    uint8_t *weights;
    size_t weights_size;
} graph;

/* A layer's output: square planes. */
typedef struct planes {
    int layer;
    size_t channels, side;
} planes;

enum { OUTPUT_PORT = 9, NO_INPUT = -1 };

/* OpenVINO works out the sizes and types at the ports. */
static fsp_status add_layer(graph *g, const char *type, const char *attributes, const int *inputs,
                            int input_count)
{
    int id = g->layer_count++;
    FSP_TRY(text_append(g->run, &g->layers,
                        "<layer id='%d' name='%d' type='%s' version='opset1'><data %s/><input>", id,
                        id, type, attributes));
    for (int port = 0; port < input_count; port++) {
        FSP_TRY(text_append(g->run, &g->layers, "<port id='%d'/>", port));
        FSP_TRY(text_append(g->run, &g->edges,
                            "<edge from-layer='%d' from-port='%d' to-layer='%d' to-port='%d'/>",
                            inputs[port], OUTPUT_PORT, id, port));
    }
    if (!strcmp(type, "Result"))
        return text_append(g->run, &g->layers, "</input></layer>");
    return text_append(g->run, &g->layers,
                       "</input><output><port id='%d' precision='FP32'/></output></layer>",
                       OUTPUT_PORT);
}

/* Replaces `x` by a layer that takes it and, unless that is NO_INPUT, the layer `other`. */
static fsp_status apply(graph *g, planes *x, const char *type, const char *attributes, int other)
{
    int inputs[] = {x->layer, other};
    x->layer = g->layer_count;
    return add_layer(g, type, attributes, inputs, other == NO_INPUT ? 1 : 2);
}

/* Of 32-bit elements, which the caller writes to `values`. */
typedef struct constant {
    int layer;
    void *values;
} constant;

static fsp_status add_constant(graph *g, const char *type, tensor shape, constant *added)
{
    text_builder attributes = text_in(&g->run->scratch);
    size_t size = tensor_size(&shape) * 4;
    FSP_TRY(text_append(g->run, &attributes, "element_type='%s' offset='%zu' size='%zu' shape='",
                        type, g->weights_size, size));
    for (size_t i = 0; i < shape.rank; i++)
        FSP_TRY(text_append(g->run, &attributes, "%zu%c", shape.sizes[i],
                            i + 1 < shape.rank ? ',' : '\''));
    *added = (constant){g->layer_count, g->weights + g->weights_size};
    g->weights_size += size;
    return add_layer(g, "Const", attributes.characters, NULL, 0);
}

static fsp_status add_integers(graph *g, const int32_t *values, size_t count, int *layer)
{
    constant added;
    FSP_TRY(add_constant(g, "i32", (tensor){.rank = 1, .sizes = {count}}, &added));
    memcpy(added.values, values, count * sizeof *values);
    *layer = added.layer;
    return FSP_OK;
}

/* ---- The network ---- */

static fsp_status convolve(graph *g, cursor *file, planes *x)
{
    seek_record(file, "con_4");
    stored_floats learnt = read_tensor(file); /* the filters, then their biases */
    size_t filters = read_integer(file), window = read_integer(file);
    read_integer(file); /* the same across as down, like the next two */
    size_t stride = read_integer(file);
    read_integer(file);
    size_t padding = read_integer(file);
    seek_record(file, "affine_");
    stored_floats affine = read_tensor(file); /* the scales, then the shifts */

    constant kernel, bias;
    FSP_TRY(add_constant(
        g, "f32", (tensor){.rank = 4, .sizes = {filters, x->channels, window, window}}, &kernel));
    FSP_TRY(add_constant(g, "f32", (tensor){.rank = 4, .sizes = {1, filters, 1, 1}}, &bias));
    float *weights = kernel.values, *biases = bias.values;
    size_t per_filter = x->channels * window * window;
    for (size_t f = 0; f < filters; f++) {
        float scale = float_at(affine, f), shift = float_at(affine, filters + f);
        for (size_t i = f * per_filter; i < (f + 1) * per_filter; i++)
            weights[i] = scale * float_at(learnt, i);
        biases[f] = scale * float_at(learnt, filters * per_filter + f) + shift;
    }

    const char *attributes;
    TRY_TEXT(g->run, attributes,
             "strides='%zu,%zu' dilations='1,1' pads_begin='%zu,%zu' pads_end='%zu,%zu'", stride,
             stride, padding, padding, padding, padding);
    x->channels = filters;
    x->side = (x->side + 2 * padding - window) / stride + 1;
    FSP_TRY(apply(g, x, "Convolution", attributes, kernel.layer));
    return apply(g, x, "Add", "", bias.layer);
}

static fsp_status rectify(graph *g, planes *x)
{
    return apply(g, x, "ReLU", "", NO_INPUT);
}

static fsp_status pool(graph *g, planes *x, const char *type, size_t window)
{
    const char *attributes;
    TRY_TEXT(g->run, attributes,
             "kernel='%zu,%zu' strides='2,2' pads_begin='0,0' pads_end='0,0' exclude-pad='true'",
             window, window);
    x->side = (x->side - window) / 2 + 1;
    return apply(g, x, type, attributes, NO_INPUT);
}

/* dlib adds unequal summands as if each had zeros after its last channel, row and column. */
static fsp_status pad_to_match(graph *g, planes *x, const planes *other)
{
    size_t channels = max_size(x->channels, other->channels), side = max_size(x->side, other->side);
    int32_t more_channels = (int32_t)(channels - x->channels), wider = (int32_t)(side - x->side);
    if (!more_channels && !wider)
        return FSP_OK;
    int inputs[3] = {x->layer};
    FSP_TRY(add_integers(g, (int32_t[4]){0}, 4, &inputs[1]));
    FSP_TRY(add_integers(g, (int32_t[]){0, more_channels, wider, wider}, 4, &inputs[2]));
    *x = (planes){g->layer_count, channels, side};
    return add_layer(g, "Pad", "pad_mode='constant'", inputs, 3);
}

static fsp_status residual_block(graph *g, cursor *file, planes *x)
{
    planes shortcut = *x;
    FSP_TRY(convolve(g, file, x));
    FSP_TRY(rectify(g, x));
    FSP_TRY(convolve(g, file, x));
    if (x->side < shortcut.side)
        FSP_TRY(pool(g, &shortcut, "AvgPool", 2));
    FSP_TRY(pad_to_match(g, &shortcut, x));
    FSP_TRY(pad_to_match(g, x, &shortcut));
    FSP_TRY(apply(g, x, "Add", "", shortcut.layer));
    return rectify(g, x);
}

static fsp_status project(graph *g, cursor *file, planes *x)
{
    int positions;
    FSP_TRY(add_integers(g, (int32_t[]){2, 3}, 2, &positions));
    FSP_TRY(apply(g, x, "ReduceMean", "keep_dims='false'", positions));

    seek_record(file, "fc_2");
    read_integer(file); /* the numbers of outputs and inputs */
    read_integer(file);
    stored_floats learnt = read_tensor(file);
    constant matrix;
    FSP_TRY(
        add_constant(g, "f32", (tensor){.rank = 2, .sizes = {x->channels, DIMENSIONS}}, &matrix));
    memcpy(matrix.values, learnt.bytes, learnt.count * sizeof(float));
    return apply(g, x, "MatMul", "transpose_a='false' transpose_b='false'", matrix.layer);
}

fsp_status dlib_resnet_convert(fsp_run *run, const uint8_t *bytes, size_t size,
                               network_source *source)
{
    cursor file = {bytes, bytes + size};
    graph g = {.run = run, .layers = text_in(&run->scratch), .edges = text_in(&run->scratch)};
    TRY_ALLOC(run, source->weights_owner, g.weights, size); /* folding leaves fewer */

    planes x = {.channels = 3, .side = CROP_SIDE};
    FSP_TRY(add_layer(&g, "Parameter", "element_type='f32' shape='1,3,150,150'", NULL, 0));
    FSP_TRY(convolve(&g, &file, &x));
    FSP_TRY(rectify(&g, &x));
    FSP_TRY(pool(&g, &x, "MaxPool", 3));
    for (int block = 0; block < BLOCKS; block++)
        FSP_TRY(residual_block(&g, &file, &x));
    FSP_TRY(project(&g, &file, &x));
    FSP_TRY(apply(&g, &x, "Result", "", NO_INPUT));

    const char *xml;
    TRY_TEXT(run, xml, "<net name='dlib' version='11'><layers>%s</layers><edges>%s</edges></net>",
             g.layers.characters, g.edges.characters);
    source->graph = xml;
    source->graph_size = strlen(xml);
    source->weights = g.weights;
    source->weights_size = g.weights_size;
    return FSP_OK;
}
