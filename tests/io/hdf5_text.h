/* Writes an HDF5 file from a line for each array: PATH[@ATTRIBUTE] TYPE SHAPE VALUE...
 *
 * A shape is 3 or 3x2; an array without values stores nothing. The types are f4, f8, i1, i4, i8,
 * bool, fixed and varying (strings), and records, whose values are pairs of `index` and `kind`.
 * What HDF5 refuses is left out, so a fuzzer may write anything. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64, WORD_SIZE = 8 };

typedef struct sample_record {
    char index[WORD_SIZE];
    signed char kind;
} sample_record;

static inline hid_t string_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

static inline hid_t type_named(const char *name)
{
    if (strcmp(name, "records") == 0) {
        hid_t record = H5Tcreate(H5T_COMPOUND, sizeof(sample_record));
        hid_t text = string_type(WORD_SIZE);
        H5Tinsert(record, "index", 0, text);
        H5Tinsert(record, "kind", offsetof(sample_record, kind), H5T_NATIVE_SCHAR);
        H5Tclose(text);
        return record;
    }
    if (strcmp(name, "bool") == 0) {
        hid_t boolean = H5Tenum_create(H5T_NATIVE_SCHAR);
        H5Tenum_insert(boolean, "FALSE", "\0");
        H5Tenum_insert(boolean, "TRUE", "\1");
        return boolean;
    }
    if (strcmp(name, "fixed") == 0 || strcmp(name, "varying") == 0)
        return string_type(*name == 'f' ? WORD_SIZE : H5T_VARIABLE);
    return H5Tcopy(strcmp(name, "f4") == 0   ? H5T_NATIVE_FLOAT
                   : strcmp(name, "i1") == 0 ? H5T_NATIVE_SCHAR
                   : strcmp(name, "i4") == 0 ? H5T_NATIVE_INT32
                   : strcmp(name, "i8") == 0 ? H5T_NATIVE_INT64
                                             : H5T_NATIVE_DOUBLE);
}

typedef union sample_values {
    double reals[MOST_WORDS];
    signed char booleans[MOST_WORDS];
    char fixed[MOST_WORDS][WORD_SIZE];
    const char *varying[MOST_WORDS];
    sample_record records[MOST_WORDS];
} sample_values;

/* Returns the type that they have in memory. */
static inline hid_t parse_values(hid_t type, char **words, size_t count, sample_values *values)
{
    H5T_class_t kind = H5Tget_class(type);
    for (size_t i = 0; i < count; i++) {
        size_t length = strnlen(words[i], WORD_SIZE);
        if (kind == H5T_COMPOUND && i % 2)
            values->records[i / 2].kind = (signed char)strtol(words[i], NULL, 10);
        else if (kind == H5T_COMPOUND)
            memcpy(values->records[i / 2].index, words[i], length);
        else if (kind == H5T_ENUM)
            values->booleans[i] = (signed char)(*words[i] == '1');
        else if (kind != H5T_STRING)
            values->reals[i] = strtod(words[i], NULL);
        else if (H5Tis_variable_str(type) > 0)
            values->varying[i] = words[i];
        else
            memcpy(values->fixed[i], words[i], length);
    }
    return kind == H5T_INTEGER || kind == H5T_FLOAT ? H5T_NATIVE_DOUBLE : type;
}

static inline void write_array(hid_t file, char **words, size_t count)
{
    char *attribute = strchr(words[0], '@'), *end;
    hsize_t dims[2] = {strtoull(words[2], &end, 10), 1};
    if (*end == 'x')
        dims[1] = strtoull(end + 1, NULL, 10);
    bool small = dims[0] <= MOST_WORDS && dims[1] <= MOST_WORDS && dims[0] * dims[1] <= MOST_WORDS;
    sample_values values;
    memset(&values, 0, sizeof values);
    hid_t type = type_named(words[1]), given = parse_values(type, words + 3, count - 3, &values);
    hid_t space = H5Screate_simple(*end == 'x' ? 2 : 1, dims, NULL);
    hid_t links = H5Pcreate(H5P_LINK_CREATE), made = H5I_INVALID_HID;
    H5Pset_create_intermediate_group(links, 1);
    if (attribute && small) {
        *attribute++ = '\0';
        made = H5Acreate_by_name(file, words[0], attribute, type, space, H5P_DEFAULT, H5P_DEFAULT,
                                 H5P_DEFAULT);
        H5Awrite(made, given, &values);
    } else if (!attribute) {
        made = H5Dcreate2(file, words[0], type, space, links, H5P_DEFAULT, H5P_DEFAULT);
        if (small && count > 3)
            H5Dwrite(made, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, &values);
    }
    H5Idec_ref(made);
    H5Pclose(links);
    H5Sclose(space);
    H5Tclose(type);
}

/* Cuts the text up. */
static inline void write_arrays(hid_t file, char *text)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        char *words[MOST_WORDS];
        size_t count = 0;
        while (line && count < MOST_WORDS)
            words[count++] = strsep(&line, " ");
        if (count >= 3)
            write_array(file, words, count);
    }
}
