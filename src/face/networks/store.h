/* The pretrained networks that facespace knows, and the folder where their files are kept. */
#pragma once

#include "base/run.h"

typedef struct network_file {
    const char *name;    /* in the folder */
    const char *purpose; /* for people */
    const char *address; /* its makers' copy; packed with bzip2 if it ends in .bz2 */
    const char *licence;
    const char *sha256; /* of the unpacked file */
    size_t size;        /* likewise */
} network_file;

typedef enum network_id { NETWORK_YUNET, NETWORK_DLIB, NETWORK_COUNT } network_id;
extern const network_file network_files[NETWORK_COUNT];

/* Ends every message about networks that are missing. */
#define HOW_TO_GET_NETWORKS                                                                        \
    "run 'facespace models get', or set FACESPACE_MODELS to a folder that has them"

/* FACESPACE_MODELS, or else facespace/models in the user's data folder; NULL for a user who has no
 * home. The folder need not exist. In scratch. */
FSP_MUST_USE fsp_status store_folder(fsp_run *run, const char **folder);

/* The path of the folder's file of this name, in scratch; NULL if there is no such file. */
FSP_MUST_USE fsp_status store_find(fsp_run *run, const char *name, const char **path);
/* Likewise, but a missing file is FSP_ERROR_FILE, with HOW_TO_GET_NETWORKS. */
FSP_MUST_USE fsp_status store_require(fsp_run *run, const char *name, const char **path);

/* A whole file, which stays readable until scratch is rewound. */
FSP_MUST_USE fsp_status store_read(fsp_run *run, const char *path, const uint8_t **bytes,
                                   size_t *size);

typedef struct sha256_text {
    char digits[65]; /* lower-case hexadecimal */
} sha256_text;
sha256_text sha256_of(const uint8_t *bytes, size_t size);

/* Whether these bytes are the makers' file. */
bool network_is_sound(const network_file *network, const uint8_t *bytes, size_t size);

typedef enum network_state { NETWORK_MISSING, NETWORK_DAMAGED, NETWORK_READY } network_state;
/* Reads the whole file, to check it. */
FSP_MUST_USE fsp_status store_state(fsp_run *run, const network_file *network,
                                    network_state *state);
