/* Groups unlabelled faces by person. */
#pragma once

#include "data/data.h"

/* As fsp_faces_cluster. */
FSP_MUST_USE fsp_status faces_cluster(fsp_run *run, const fsp_data *faces, double threshold,
                                      int32_t *clusters, double *threshold_used);

/* The rows of cluster c are rows[starts[c]] up to rows[starts[c + 1]], in rising order. */
typedef struct cluster_members {
    size_t count;
    size_t *starts, *rows;
} cluster_members;

/* In scratch, from a caller's numbers, which are checked. The rows must be faces from photos. */
FSP_MUST_USE fsp_status cluster_members_of(fsp_run *run, const fsp_data *faces,
                                           const int32_t *clusters, cluster_members *members);

/* What a cluster is called in folders and pages. The numbers are padded to sort as text. */
typedef struct cluster_name {
    char characters[32];
} cluster_name;
cluster_name cluster_name_of(size_t cluster, size_t count);
