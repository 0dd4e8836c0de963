/* A workbook is a zip archive of XML parts. They are parsed as they are unpacked. */
#pragma once

#include "io/tables/cell.h"

#include <zip.h>

typedef struct package {
    zip_t *zip;
    size_t limit;    /* on all that is unpacked, and on the text that is made of it */
    size_t unpacked; /* so far */
} package;

/* Names come without their namespace prefixes. Any handler may be NULL. */
typedef struct part_reader {
    fsp_status (*start)(void *self, const char *element, const char **attributes);
    fsp_status (*end)(void *self, const char *element);
    fsp_status (*text)(void *self, cell characters);
    /* Offered what follows a tag, it may read whole elements itself. Returns how many bytes. */
    size_t (*shortcut)(void *self, cell rest);
    const char *shortcut_after; /* the end of a tag after which that is worth trying again */
    const bool *done;           /* parsing stops once this is true; may be NULL */
} part_reader;

/* In scratch. `zip` is NULL if the content is no sound archive. */
FSP_MUST_USE fsp_status package_open(fsp_run *run, cell content, package *result);
bool package_has(const package *book, const char *part);
FSP_MUST_USE fsp_status package_read(fsp_run *run, package *book, const char *part,
                                     const part_reader *reader, void *self);

/* Its value, or "" if the element has none. */
const char *attribute_of(const char **attributes, const char *name);
/* Refuses the workbook for what is wrong with it. */
FSP_MUST_USE fsp_status package_damaged(fsp_run *run, const char *cause);
