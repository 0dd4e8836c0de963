/* Delimited text with the path of an image and its label, in any order, and perhaps more. */
#pragma once

#include "io/folders/listing.h"

typedef struct path_list {
    const char *path, *encoding;
    char separator;
    size_t columns, path_column;
    size_t first_line; /* of an image; 0 if the file is not such a list */
} path_list;

/* Looks at the first few lines. What is wrong with any other file is left to the table reader. */
FSP_MUST_USE fsp_status path_list_recognise(fsp_run *run, const char *path, const char *encoding,
                                            path_list *list);
/* Adds the files with their labels, in the list's order. Messages omit the list's path. */
FSP_MUST_USE fsp_status path_list_read(fsp_run *run, const path_list *list, file_listing *listing);
