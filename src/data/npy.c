/* A header is a signature, a version, a length and a Python dictionary such as
 * {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }. */
#include "data/npy.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char signature[] = "\x93NUMPY";
enum { VERSION_AT = 6, LENGTH_AT = 8, SHORT_PREFIX_SIZE = 10, ALIGNMENT = 64, LONGEST = 1 << 17 };

static char order_mark(bool swapped)
{
    return (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != swapped ? '>' : '<';
}

npy_text npy_format(const npy_header *header)
{
    npy_text text = {0};
    char *next = text.bytes + SHORT_PREFIX_SIZE;
    next += sprintf(next, "{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (",
                    header->item_size == 1 ? '|' : order_mark(header->swapped), header->kind,
                    header->item_size, header->fortran_order ? "True" : "False");
    for (size_t i = 0; i < header->dimensions; i++)
        next += sprintf(next, "%s%zu", i ? ", " : "", header->shape[i]);
    next = stpcpy(next, header->dimensions == 1 ? ",), }" : "), }");

    size_t used = (size_t)(next - text.bytes);
    text.size = (used / ALIGNMENT + 1) * ALIGNMENT;
    memset(next, ' ', text.size - used);
    text.bytes[text.size - 1] = '\n';
    memcpy(text.bytes, signature, VERSION_AT);
    text.bytes[VERSION_AT] = 1;
    text.bytes[LENGTH_AT] = (char)(text.size - SHORT_PREFIX_SIZE);
    return text;
}

static fsp_status malformed(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_DATA, "the .npy header is malformed");
}

static size_t prefix_size(const uint8_t *prefix)
{
    return prefix[VERSION_AT] == 1 ? SHORT_PREFIX_SIZE : NPY_PREFIX_SIZE;
}

fsp_status npy_header_size(fsp_run *run, const void *prefix, size_t *size)
{
    const uint8_t *bytes = prefix;
    if (memcmp(bytes, signature, VERSION_AT) != 0)
        return run_fail(run, FSP_ERROR_DATA, "it is not in .npy format");
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3)
        return run_fail(run, FSP_ERROR_DATA, "version %d of the .npy format is not supported",
                        bytes[VERSION_AT]);
    size_t length = 0;
    for (size_t i = prefix_size(bytes); i-- > LENGTH_AT;)
        length = length << 8 | bytes[i];
    *size = prefix_size(bytes) + length;
    return *size < NPY_PREFIX_SIZE || *size > LONGEST ? malformed(run) : FSP_OK;
}

/* Where the value of `key` starts; "" if there is none. */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static fsp_status parse_type(fsp_run *run, const char *type, npy_header *header)
{
    if (!*type)
        return malformed(run);
    if (type[1] == 'O')
        return run_fail(run, FSP_ERROR_DATA,
                        "the array holds pickled objects, not plain numbers or text; convert it "
                        "with astype(float) or astype(str)");
    const char *kind = strchr("<>|=", type[0]) ? type + 1 : "";
    size_t size = *kind && isdigit((unsigned char)kind[1]) ? strtoull(kind + 1, NULL, 10) : 0;
    bool is_text = (*kind == 'S' || *kind == 'U') && size;
    bool is_number = size && strchr("fiub", *kind) &&
                     (size == 2 || size == 4 || size == 8 || (size == 1 && *kind != 'f'));
    if (!is_text && !is_number)
        return run_fail(run, FSP_ERROR_DATA,
                        "the array does not hold plain numbers; convert it with astype(float)");
    if (size > LIMIT_NUMPY_STRING)
        return run_fail(run, FSP_ERROR_DATA, "its strings are past the limit of %d characters",
                        LIMIT_NUMPY_STRING);
    header->kind = *kind;
    header->item_size = *kind == 'U' ? size * sizeof(uint32_t) : size;
    header->swapped = *kind != 'S' && header->item_size > 1 && type[0] == order_mark(true);
    return FSP_OK;
}

static fsp_status parse_shape(fsp_run *run, const char *next, npy_header *header)
{
    if (*next++ != '(')
        return malformed(run);
    double count = 1;
    while (isdigit((unsigned char)*next)) {
        if (header->dimensions == NPY_MOST_DIMENSIONS)
            return run_fail(run, FSP_ERROR_DATA, "the array has more than %d dimensions",
                            NPY_MOST_DIMENSIONS);
        char *end;
        size_t length = header->shape[header->dimensions++] = strtoull(next, &end, 10);
        count *= (double)max_size(length, 1);
        next = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    if (count > LIMIT_VALUES)
        return run_fail(run, FSP_ERROR_DATA, "the array is past the limit of %zu values",
                        (size_t)LIMIT_VALUES);
    return *next == ')' ? FSP_OK : malformed(run);
}

fsp_status npy_parse(fsp_run *run, const void *bytes, size_t size, npy_header *header)
{
    size_t header_size = NPY_PREFIX_SIZE;
    if (size >= header_size)
        FSP_TRY(npy_header_size(run, bytes, &header_size));
    if (size < header_size)
        return run_fail(run, FSP_ERROR_DATA, "the .npy header is cut short");
    size_t start = prefix_size(bytes);
    const char *dictionary;
    TRY_TEXT(run, dictionary, "%.*s", (int)(header_size - start), (const char *)bytes + start);
    const char *order = value_of(dictionary, "fortran_order");
    *header = (npy_header){.fortran_order = strncmp(order, "True", 4) == 0};
    if (!header->fortran_order && strncmp(order, "False", 5) != 0)
        return malformed(run);
    FSP_TRY(parse_type(run, value_of(dictionary, "descr"), header));
    return parse_shape(run, value_of(dictionary, "shape"), header);
}

size_t npy_count(const npy_header *header)
{
    size_t count = 1;
    for (size_t i = 0; i < header->dimensions; i++)
        count *= header->shape[i];
    return count;
}
