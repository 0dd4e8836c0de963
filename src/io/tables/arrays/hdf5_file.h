/* Arrays and attributes of an HDF5 file. Nothing outside the file is read: neither links to other
 * files, nor arrays stored in them, nor plugins. Handles and results last as long as scratch. */
#pragma once

#include "io/tables/arrays/numbers.h"

#include <hdf5.h>

typedef struct hdf5_array {
    hid_t dataset, type;
    const char *name;
    bool is_field; /* it is the field of that name, in an array of records */
    int rank;
    size_t dims[2], count;
} hdf5_array;

FSP_MUST_USE fsp_status hdf5_open(fsp_run *run, const char *path, hid_t *file);
/* A group or a dataset; negative if the parent has none of that name, or is negative itself. */
FSP_MUST_USE fsp_status hdf5_find(fsp_run *run, hid_t parent, const char *name, hid_t *object);
bool hdf5_is_group(hid_t object);
/* The names of a group's members, or of the fields of a dataset of records. */
FSP_MUST_USE fsp_status hdf5_members(fsp_run *run, hid_t object, const char ***names,
                                     size_t *count);
/* The member or field of that name, which must be an array of one or two dimensions. */
FSP_MUST_USE fsp_status hdf5_array_in(fsp_run *run, hid_t parent, const char *name,
                                      hdf5_array *array);

/* NULL unless the attribute is one string. */
FSP_MUST_USE fsp_status hdf5_text_attribute(fsp_run *run, hid_t object, const char *name,
                                            const char **text);
/* False unless the attribute is two whole numbers. */
bool hdf5_pair_attribute(hid_t object, const char *name, uint64_t pair[2]);

bool hdf5_holds_floats(const hdf5_array *array);
/* Converts all values to the type, into room for them. */
FSP_MUST_USE fsp_status hdf5_read(fsp_run *run, const hdf5_array *array, hid_t type, void *values);
FSP_MUST_USE fsp_status hdf5_read_numbers(fsp_run *run, const hdf5_array *array, numbers *list);
/* Strings, or numbers and booleans as strings. NaN gives NULL. */
FSP_MUST_USE fsp_status hdf5_read_texts(fsp_run *run, const hdf5_array *array, const char ***texts);
